package io.exclusiveschedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.lease.LeasesBuilder;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.channels.spi.AbstractInterruptibleChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

/** What a stalled store, a stuck job or a copied process may cost. */
class StalledStoreTest extends RunnerFixture {

    @Test
    void theCleanUpAfterManyFailedAcquisitionsIsBatched() {
        List<Integer> batches = new ArrayList<>();
        LockProvider silent = new RecordsOf(records) {
            @Override
            public List<Acquisition> claim(List<Claim> claims) {
                throw new LockStoreException("timed out");
            }

            @Override
            public List<Boolean> release(List<Release> releases) {
                batches.add(releases.size());
                return super.release(releases);
            }
        };
        ExclusiveRunner node = new LeasesBuilder().provider(silent).build(workers);

        for (int i = 0; i < 3_000; i++) {
            node.run(JOB.withDynamicName("job-" + i), () -> {});
            workers.advance(Duration.ofMillis(10));
        }
        pass(60);

        assertThat(batches.stream().mapToInt(size -> size).sum()).isGreaterThan(3_000);
        assertThat(batches).hasSizeLessThan(400);
    }

    @Test
    void promise1_twoCopiesOfOneProcessAreNotBothGranted() throws ReflectiveOperationException {
        ExclusiveRunner twin = builder().build(workers);
        for (Field field : Leases.class.getDeclaredFields()) {
            if (field.getType() == String.class && !Modifier.isStatic(field.getModifiers())) {
                field.setAccessible(true);
                field.set(twin, field.get(runner));
            }
        }
        assertThat(twin.node()).isEqualTo(runner.node());

        assertThat(runner.start(JOB, Firing.direct()).started()).isTrue();
        assertThat(twin.start(JOB, Firing.direct()).skipReason()).contains(SkipReason.HELD);
    }

    @Test
    void promise4_anInterruptThatBlocksHoldsUpNoOtherLease() {
        Semaphore unstuck = new Semaphore(0);
        StuckChannel channel = new StuckChannel(unstuck);
        try (ExclusiveRunner node =
                ExclusiveRunner.builder(new InMemoryLockProvider()).build()) {
            LockSpec brief = JOB.withMaxRunTime(Duration.ofMillis(500));
            var stuck =
                    CompletableFuture.runAsync(() -> node.run(brief, channel::read), task -> new Thread(task).start());
            try {
                await().atMost(Duration.ofSeconds(60)).until(() -> !channel.isOpen());

                Run other = node.start(brief.withDynamicName("other"), Firing.direct())
                        .value()
                        .orElseThrow();
                CompletableFuture<Boolean> told = new CompletableFuture<>();
                other.onInterrupt(() -> told.complete(true));

                assertThat(told).succeedsWithin(Duration.ofSeconds(20));
                assertThat(other.finish(null)).isEqualTo(Outcome.TIMED_OUT);
            } finally {
                unstuck.release(2);
                stuck.join();
            }
        }
    }

    /** As a file on a dead mount: the interrupt closes it, and closing waits for the read. */
    private static final class StuckChannel extends AbstractInterruptibleChannel {

        private final Semaphore unstuck;

        StuckChannel(Semaphore unstuck) {
            this.unstuck = unstuck;
        }

        void read() {
            begin();
            unstuck.acquireUninterruptibly();
            try {
                end(false);
            } catch (IOException closedByTheInterrupt) {
                assertThat(isOpen()).isFalse();
            }
        }

        @Override
        protected void implCloseChannel() {
            unstuck.acquireUninterruptibly();
        }
    }
}
