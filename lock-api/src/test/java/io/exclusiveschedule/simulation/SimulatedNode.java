package io.exclusiveschedule.simulation;

import static java.time.Duration.ofMillis;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordsOf;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.Run;
import io.exclusiveschedule.Runners;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.lease.RunnerAccess;
import io.exclusiveschedule.internal.lease.Workers;
import io.exclusiveschedule.internal.schedule.Attempt;
import io.exclusiveschedule.internal.schedule.ClusterScheduler;
import io.exclusiveschedule.internal.schedule.Dispatcher;
import io.exclusiveschedule.internal.schedule.JobHost;
import io.exclusiveschedule.internal.schedule.Schedule;
import io.exclusiveschedule.internal.schedule.Ticks;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/** One process: a real runner and dispatcher, with simulated threads, timers and link to the store. */
final class SimulatedNode implements Workers {

    static final long TIME_LIMIT = 1_000;

    final World.SimulatedThread scheduler;
    long silentUntil;
    int repliesToLose;

    private final int id;
    private final World world;
    private final Story story;
    private final long clockOffset;
    private final boolean asynchronous;
    private final World.SimulatedThread deadlines;
    private final Executor renewals;
    private final Executor cleanUps;
    private final ExclusiveRunner runner;
    private final ClusterScheduler cluster;
    private final List<Story.Execution> executing = new ArrayList<>();
    private boolean alive = true;
    private boolean linkFailed;
    private Host host;

    SimulatedNode(int id, World world, Story story, InMemoryLockProvider store, boolean asynchronous) {
        this.id = id;
        this.world = world;
        this.story = story;
        this.asynchronous = asynchronous;
        this.clockOffset = world.between(-Checker.SKEW, Checker.SKEW);
        this.scheduler = newThread();
        this.deadlines = newThread();
        this.renewals = newPool("renewal", 1);
        this.cleanUps = newPool("clean-up", 1);
        this.runner = Runners.build(ExclusiveRunner.builder(new Link(store)), this);
        this.cluster = new ClusterScheduler(RunnerAccess.leasesOf(runner), this);
    }

    /** Replaces the node's schedule. The phase moves a cron's ticks. */
    void deploy(long phase) {
        cancel();
        host = new Host(phase);
    }

    /** As when Spring cancels the task and tells nobody. */
    void cancel() {
        if (host != null) {
            host.deployment.until = Math.min(host.deployment.until, world.now());
        }
    }

    void kill() {
        cancel();
        alive = false;
        for (Story.Execution run : executing) {
            run.end = world.now();
            run.killed = true;
            diedHolding();
        }
    }

    private void diedHolding() {
        story.disturbances.add(new Story.Span(Story.Cause.DEAD_HOLDER, world.now(), world.now() + 2 * Story.LEASE));
    }

    /** Running work goes on to its end. */
    void shutDown() {
        cancel();
        runner.beginShutdown();
        var unused = world.post(newThread(), 0, cluster::close);
    }

    void callDirectly() {
        var unused = world.post(
                newThread(),
                0,
                () -> runner.start(story.spec(), Firing.direct()).value().ifPresent(run -> work(run, host.deployment)));
    }

    private void work(Run run, Story.Deployment deployment) {
        if (!alive) {
            story.lostReplies.add(world.now());
            diedHolding();
            return;
        }
        Story.Execution execution = new Story.Execution();
        execution.by = deployment;
        execution.tick = run.lease().tick().map(SimulatedNode::millis).orElse(-1L);
        execution.attempt = run.lease().attempt();
        execution.start = world.now();
        story.runs.add(execution);
        executing.add(execution);
        boolean throwing = world.chance(25);
        long duration = world.chance(15) ? world.between(1_000, 7_000) : world.between(0, 400);
        Runnable finish = () -> {
            if (executing.remove(execution)) {
                execution.end = world.now();
                execution.threw = throwing;
                linkFailed = false;
                Outcome outcome = run.finish(throwing ? new IllegalStateException() : null);
                execution.recorded = outcome.finishesTick() && !linkFailed;
                if (!alive) {
                    diedHolding();
                }
            }
        };
        run.onInterrupt(finish);
        var unused = world.post(newThread(), duration, finish);
        if (!asynchronous) {
            world.occupyThread(duration);
        }
    }

    private static long millis(Instant time) {
        return Duration.between(World.START, time).toMillis();
    }

    private World.SimulatedThread newThread() {
        return new World.SimulatedThread(() -> alive);
    }

    @Override
    public long nanoTime() {
        return world.now() * 1_000_000 + id;
    }

    @Override
    public Future<?> schedule(Runnable task, long delayNanos) {
        return world.post(deadlines, (delayNanos + 999_999) / 1_000_000, task);
    }

    @Override
    public Executor newPool(String purpose, int size) {
        World.SimulatedThread thread = newThread();
        return task -> {
            var unused = world.post(thread, world.between(0, 1), task);
        };
    }

    @Override
    public Executor renewals() {
        return renewals;
    }

    @Override
    public Executor cleanUps() {
        return cleanUps;
    }

    @Override
    public Executor cancellations() {
        return newPool("cancel", 1);
    }

    @Override
    public Executor interrupts() {
        return Runnable::run;
    }

    @Override
    public Executor newListenerThread() {
        return task -> {};
    }

    @Override
    public void shutdown() {}

    /** What Spring does for one schedule. */
    private final class Host implements JobHost {
        final Story.Deployment deployment = new Story.Deployment();
        final Schedule schedule;
        final Dispatcher dispatcher = cluster.register(story.spec(), Ticks.ONCE, this, null);

        Host(long phase) {
            deployment.node = id;
            deployment.phase = phase;
            deployment.from = world.now();
            story.deployments.add(deployment);
            Duration interval = ofMillis(story.interval);
            schedule = switch (story.kind) {
                case CRON -> Schedule.cron("phase " + phase, time -> World.START.plusMillis(tickAfter(millis(time))));
                case FIXED_RATE -> Schedule.fixedRate(interval);
                default -> Schedule.fixedDelay(interval);
            };
            dispatcher.add(schedule);
            dispatcher.deploy();
            fireAt(schedule.isCron() ? tickAfter(world.now() + clockOffset) : world.now());
        }

        private long tickAfter(long time) {
            return (Math.floorDiv(time - deployment.phase, story.interval) + 1) * story.interval + deployment.phase;
        }

        private void fireAt(long time) {
            long offset = schedule.isCron() ? clockOffset : 0;
            var unused = world.post(scheduler, time - offset - world.now() + world.between(0, 2), () -> {
                if (!isLive(schedule)) {
                    return;
                }
                dispatcher.fired(
                        schedule,
                        schedule.isCron() ? Firing.cron(World.START.plusMillis(time)) : schedule.intervalFiring());
                long returned = Math.max(world.now(), scheduler.busyUntil);
                fireAt(
                        switch (story.kind) {
                            case CRON -> tickAfter(Math.max(time, returned + offset));
                            case FIXED_RATE -> time + story.interval;
                            default -> returned + story.interval;
                        });
            });
        }

        @Override
        public void call(Attempt attempt) {
            Runnable begin =
                    () -> Optional.ofNullable(attempt.start(spec()).run()).ifPresent(run -> work(run, deployment));
            if (asynchronous) {
                var unused = world.post(newThread(), world.between(0, 5), begin);
            } else {
                begin.run();
            }
        }

        @Override
        public Future<?> later(Duration delay, Runnable task) {
            return world.post(scheduler, delay.plusNanos(999_999).toMillis() + world.between(0, 2), task);
        }

        @Override
        public boolean isLive(Schedule asked) {
            return deployment.until > world.now();
        }

        @Override
        public boolean conditionHolds() {
            return true;
        }

        @Override
        public LockSpec spec() {
            return story.spec();
        }
    }

    /** The way to the store, on which other threads get their turn, replies are lost and calls time out. */
    private final class Link extends RecordsOf {
        private final InMemoryLockProvider store;

        Link(InMemoryLockProvider store) {
            super(store);
            this.store = store;
        }

        private <T> T call(Supplier<T> step) {
            world.yieldFor(world.between(0, 2));
            if (!alive || silentUntil > world.now()) {
                world.occupyThread(TIME_LIMIT);
                linkFailed = true;
                throw new LockStoreException("silent");
            }
            T answer = step.get();
            world.yieldFor(world.between(0, 2));
            if (repliesToLose > 0) {
                repliesToLose--;
                story.lostReplies.add(world.now());
                story.disturbances.add(
                        new Story.Span(Story.Cause.LOST_REPLY, world.now(), world.now() + 2 * Story.LEASE));
                linkFailed = true;
                throw new LockStoreException("reply lost");
            }
            return answer;
        }

        @Override
        public StoreSnapshot read(Collection<String> names) {
            return call(() -> store.read(names));
        }

        @Override
        public boolean replace(LockRecord expected, LockRecord replacement) {
            return call(() -> store.replace(expected, replacement));
        }

        @Override
        public Acquisition tryAcquire(LockRequest request) {
            return call(() -> store.tryAcquire(request));
        }

        @Override
        public StoreSnapshot claim(List<Claim> claims) {
            return call(() -> store.claim(claims));
        }

        @Override
        public List<Renewal> renew(List<LockRequest> leases) {
            return call(() -> store.renew(leases));
        }

        @Override
        public boolean release(LockRequest lease, Outcome outcome) {
            return call(() -> {
                boolean released = store.release(lease, outcome);
                if (released && outcome.finishesTick()) {
                    story.finishes.add(world.now());
                }
                return released;
            });
        }
    }
}
