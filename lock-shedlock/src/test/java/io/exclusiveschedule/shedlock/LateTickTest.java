package io.exclusiveschedule.shedlock;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static java.time.temporal.ChronoUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.lease.LeasesBuilder;
import io.exclusiveschedule.internal.lease.ManualWorkers;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.internal.schedule.Attempt;
import io.exclusiveschedule.internal.schedule.ClusterScheduler;
import io.exclusiveschedule.internal.schedule.Dispatcher;
import io.exclusiveschedule.internal.schedule.JobHost;
import io.exclusiveschedule.internal.schedule.Plan;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import net.javacrumbs.shedlock.core.LockConfiguration;
import net.javacrumbs.shedlock.core.SimpleLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Old nodes record no ticks, so under the bridge a tick starts on time or not at all. The job is hourly, our own time is
 * turned by hand, and ShedLock's lock is on a real Redis.
 */
@ParameterizedClass
@EnumSource(LateTickTest.Recovery.class)
class LateTickTest {

    private static final Instant TICK = Instant.parse("2030-01-01T02:00:00Z");
    private static final Instant NEXT_TICK = TICK.plus(1, HOURS);
    private static final Schedule HOURLY =
            Schedule.cron("hourly", time -> time.truncatedTo(HOURS).plus(1, HOURS));

    enum Recovery {
        NONE,
        RERUN_ABANDONED,
        RETRY_AFTER
    }

    private final ManualWorkers time = new ManualWorkers(TICK.minusSeconds(600), 1);
    private final InMemoryLockProvider records = new InMemoryLockProvider(time::instant);
    private final net.javacrumbs.shedlock.core.LockProvider shedLock = OldStores.REDIS.provider();
    private final List<Instant> ticksRun = new ArrayList<>();
    private final LockSpec spec;
    private boolean storeIsDown;
    private boolean repliesAreLost;

    LateTickTest(Recovery recovery) {
        LockSpec plain = LockSpec.named(UUID.randomUUID().toString());
        spec = switch (recovery) {
            case NONE -> plain;
            case RERUN_ABANDONED -> plain.withRerunAbandoned(true);
            case RETRY_AFTER -> plain.withRetryAfter(ofSeconds(30));
        };
    }

    @Test
    void aTickThatAnOldNodeRanIsNotRunWhenItsLockComesFree() {
        Dispatcher node = bridgedNode();
        Dispatcher another = bridgedNode();
        advanceTo(TICK);
        SimpleLock old = oldNodeLocks();

        node.fired(HOURLY, TICK);
        another.fired(HOURLY, TICK);
        old.unlock();

        assertOnlyTheNextTickRuns(node);
    }

    @Test
    void norDoesANodeRunItThatStartsAfterwards() {
        Dispatcher node = bridgedNode();
        advanceTo(TICK);
        SimpleLock old = oldNodeLocks();
        node.fired(HOURLY, TICK);
        old.unlock();

        node.cancel();
        time.advance(ofSeconds(20));

        assertOnlyTheNextTickRuns(bridgedNode());
    }

    @Test
    void aTickThatFellInAnOutageOfOurStoreIsNotRunAfterIt() {
        Dispatcher node = bridgedNode();

        fireInAnOutage(node);

        assertOnlyTheNextTickRuns(node);
    }

    @Test
    void withoutTheBridgeThatTickIsRunLate() {
        fireInAnOutage(node(store()));

        time.advance(ofSeconds(60));

        assertThat(ticksRun).containsExactly(TICK);
    }

    @Test
    void aTickWhoseGrantWasNeverHeardIsNotRunLater() {
        Dispatcher node = bridgedNode();
        advanceTo(TICK);

        repliesAreLost = true;
        node.fired(HOURLY, TICK);
        oldNodeLocks().unlock();
        time.advance(ofSeconds(14));
        repliesAreLost = false;

        assertOnlyTheNextTickRuns(node);
    }

    @Test
    void aTickThatFellInAnOutageOfShedLocksStoreIsNotRunAfterIt() {
        AtomicBoolean unreachable = new AtomicBoolean(true);
        Dispatcher node = node(new ShedLockBridge(records, wanted -> {
            if (unreachable.get()) {
                throw new IllegalStateException("unreachable");
            }
            return shedLock.lock(wanted);
        }));
        advanceTo(TICK);

        node.fired(HOURLY, TICK);
        unreachable.set(false);

        assertOnlyTheNextTickRuns(node);
    }

    private void fireInAnOutage(Dispatcher node) {
        advanceTo(TICK.minusSeconds(60));
        storeIsDown = true;
        advanceTo(TICK);
        node.fired(HOURLY, TICK);
        time.advance(ofSeconds(14));
        storeIsDown = false;
    }

    private void assertOnlyTheNextTickRuns(Dispatcher node) {
        advanceTo(NEXT_TICK);
        assertThat(ticksRun).isEmpty();

        node.fired(HOURLY, NEXT_TICK);

        assertThat(ticksRun).containsExactly(NEXT_TICK);
    }

    private void advanceTo(Instant end) {
        time.advance(Duration.between(time.instant(), end));
    }

    private SimpleLock oldNodeLocks() {
        return shedLock.lock(new LockConfiguration(Instant.now(), spec.name(), ofHours(1), ZERO))
                .orElseThrow();
    }

    private LockProvider store() {
        return (LockProvider) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {LockProvider.class}, (self, method, values) -> {
                    boolean remote = values != null && method.getDeclaringClass() == LockProvider.class;
                    if (remote && storeIsDown) {
                        throw new LockStoreException("The store is down");
                    }
                    Object answer = method.invoke(records, values);
                    if (remote && repliesAreLost) {
                        throw new LockStoreException("The reply was lost");
                    }
                    return answer;
                });
    }

    private Dispatcher bridgedNode() {
        return node(new ShedLockBridge(store(), shedLock));
    }

    private Dispatcher node(LockProvider provider) {
        Leases leases = new LeasesBuilder().provider(provider).build(new ManualWorkers(time));
        Dispatcher job = new ClusterScheduler(leases).register(spec, Plan.Kind.WHOLE, null, new Host());
        job.add(HOURLY);
        job.deploy();
        return job;
    }

    private final class Host implements JobHost {
        @Override
        public void call(Attempt attempt) {
            attempt.start(spec).toResult().value().ifPresent(run -> {
                ticksRun.add(run.lease().tick().orElseThrow());
                run.finish(null);
            });
        }

        @Override
        public boolean offer(Runnable task) {
            task.run();
            return true;
        }

        @Override
        public boolean isLive(Schedule schedule) {
            return true;
        }
    }
}
