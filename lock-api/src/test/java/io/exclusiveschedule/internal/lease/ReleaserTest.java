package io.exclusiveschedule.internal.lease;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Release;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Three keys end during a first release, and two more just after theirs. Each call takes the store 5 ms. */
class ReleaserTest {

    private final ManualWorkers workers = new ManualWorkers(Instant.EPOCH, 1);
    private final List<Integer> batches = new ArrayList<>();
    private final Releaser releaser = new Releaser(
            (LockProvider) Proxy.newProxyInstance(
                    LockProvider.class.getClassLoader(),
                    new Class<?>[] {LockProvider.class},
                    (self, release, arguments) -> answer(((List<?>) arguments[0]).size())),
            workers,
            event -> {},
            lock -> {});
    private LockSpec job = LockSpec.named("billing");

    @Test
    void afterABatchTheNextGathersFor25MillisecondsAtMost() {
        endKeys(3);
        assertThat(batches).containsExactly(1, 3);

        workers.advance(Duration.ofMillis(25));
        assertThat(batches).containsExactly(1, 3, 2);
    }

    @Test
    void underEveryTickNoReleaseWaits() {
        job = job.withCatchUpWithin(Duration.ofDays(1)).withEveryTick(true);

        endKeys(3);

        assertThat(batches).containsExactly(1, 3, 1, 1);
    }

    private List<Boolean> answer(int releases) {
        batches.add(releases);
        if (batches.size() == 1) {
            endKeys(3);
        }
        workers.freeze(Duration.ofMillis(5));
        return Collections.nCopies(releases, true);
    }

    private void endKeys(int count) {
        for (int i = 0; i < count; i++) {
            Release release = Release.of(LockRequest.of(job.withKey("key" + i), "owner", "node"), Outcome.SUCCEEDED);
            releaser.soon(new Releaser.Handover(release, UnaryOperator.identity(), () -> {}), result -> {});
        }
    }
}
