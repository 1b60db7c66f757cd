package io.exclusiveschedule.simulation;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Run;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.internal.keys.KeyList;
import io.exclusiveschedule.internal.keys.KeyedJob;
import io.exclusiveschedule.internal.keys.Rounds;
import io.exclusiveschedule.internal.lease.ActiveRun;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.lease.LeasesBuilder;
import io.exclusiveschedule.internal.lease.ManualWorkers;
import io.exclusiveschedule.internal.lease.Workers;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.internal.schedule.Attempt;
import io.exclusiveschedule.internal.schedule.ClusterScheduler;
import io.exclusiveschedule.internal.schedule.Dispatcher;
import io.exclusiveschedule.internal.schedule.JobHost;
import io.exclusiveschedule.internal.schedule.Plan;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;

/** One life of one node: the real runner, dispatchers and rounds, with timers and jobs that stand in for Spring's. */
final class SimulatedNode {

    final Leases leases;
    final ClusterScheduler cluster;
    final Instant startedAt;
    final Map<String, SimulatedJob> jobs = new LinkedHashMap<>();
    Instant conditionSince;
    boolean closing;
    boolean dead;

    private final Story story;
    private final SimulatedStore store;
    private final Random random;
    private final ManualWorkers workers;
    private final Duration clockAhead;
    private final BooleanSupplier calm;
    private final List<Story.Grant> atWork = new ArrayList<>();

    SimulatedNode(Story story, SimulatedStore store, Schedule schedule, Random random, BooleanSupplier calm) {
        this.story = story;
        this.store = store;
        this.random = random;
        this.calm = calm;
        this.clockAhead = Duration.ofMillis(random.nextBoolean() ? 0 : random.nextInt(-400, 400));
        this.startedAt = story.now();
        this.conditionSince = startedAt;
        // Each task waits a moment for its thread, so that the nodes' steps interleave.
        this.workers = new ManualWorkers(story.time) {
            @Override
            public Executor newPool(String purpose, int size) {
                return purpose.equals(Workers.LISTENER)
                        ? super.newPool(purpose, size)
                        : task -> after(random.nextInt(4), task);
            }
        };
        this.leases = new LeasesBuilder()
                .provider(store)
                .fence(store.fence)
                .shutdownTimeout(Duration.ofSeconds(2))
                .listener(this::heard)
                .build(workers);
        this.cluster = new ClusterScheduler(leases);
        story.note("up", leases.node(), "ahead by", clockAhead);
        jobs.put(Options.JOB, new SimulatedJob(Options.JOB, schedule));
        if (story.options.follower()) {
            jobs.put(Options.FOLLOWER, new SimulatedJob(Options.FOLLOWER, null));
        }
    }

    boolean takesPart() {
        return !closing && !dead && conditionSince != null;
    }

    void kill() {
        story.note("killed", leases.node());
        dead = true;
        workers.shutdown();
        atWork.forEach(grant -> grant.workEnded = story.now());
    }

    void shutDown() {
        story.note("shutting down", leases.node());
        closing = true;
        leases.beginShutdown();
        cluster.close();
        after(4_000, this::kill);
    }

    /** Does the work of a run that has begun. It takes a while, may fail, and mostly obeys an interrupt. */
    void work(Run run, boolean backfill) {
        Lease lease = run.lease();
        Story.Grant grant = story.grants.stream()
                .filter(granted -> granted.token == lease.token() && granted.lock.equals(lease.name()))
                .findFirst()
                .orElseThrow();
        grant.backfill = backfill;
        grant.window = lease.window();
        if (!story.options.billing()) {
            Safety.check(story, grant, lease);
        }
        if (((ActiveRun) run).lease().isDoneAlready()) {
            run.finish(null);
            return;
        }
        grant.workBegan = story.now();
        atWork.add(grant);
        boolean troubled = !calm.getAsBoolean();
        RuntimeException failure = troubled && random.nextInt(4) == 0 ? new JobFailure() : null;
        int longest = troubled && random.nextInt(8) == 0 ? 90_000 : random.nextBoolean() ? 3_000 : 30;
        Runnable end = () -> {
            if (atWork.remove(grant)) {
                grant.workEnded = story.now();
                if (story.options.billing() && failure == null) {
                    commit((ActiveRun) run, grant);
                } else {
                    run.finish(failure);
                }
            }
        };
        after(random.nextInt(longest), end);
        run.onInterrupt(end);
    }

    /** The node may die between the commit and the release. */
    private void commit(ActiveRun run, Story.Grant grant) {
        if (store.fence.commit(run)) {
            grant.committedAt = story.now();
            story.note("committed", grant);
            after(random.nextInt(4) == 0 ? random.nextInt(1_000) : 0, () -> run.finish(null));
        } else {
            run.finish(new JobFailure());
        }
    }

    private void heard(RunEvent event) {
        if (event instanceof RunEvent.GaveUp gaveUp) {
            story.note(gaveUp);
            story.givenUp.add(gaveUp);
        }
    }

    private void after(long millis, Runnable task) {
        var unused = workers.schedule(task, millis * 1_000_000);
    }

    /** What a job throws on purpose. */
    static final class JobFailure extends RuntimeException {
        private static final long serialVersionUID = 1;

        JobFailure() {
            super("failed", null, false, false);
        }
    }

    /** One job on this node. */
    final class SimulatedJob implements JobHost, KeyedJob {

        final Dispatcher dispatcher;
        private final LockSpec spec;
        private final Rounds rounds;

        SimulatedJob(String name, Schedule schedule) {
            boolean keyed = story.options.isKeyed(name);
            this.spec = story.options.specOf(name);
            this.rounds = keyed ? new Rounds(this, () -> jobs.get(name).dispatcher, cluster) : null;
            this.dispatcher = cluster.register(
                    keyed ? Rounds.specOfRound(spec) : spec,
                    keyed ? Plan.Kind.KEYED : Plan.Kind.WHOLE,
                    schedule == null ? Options.JOB : null,
                    this);
            if (schedule != null) {
                dispatcher.add(schedule);
                fire(schedule, schedule.isCron() ? schedule.dueAfter(ownTime()).orElseThrow() : ownTime());
            }
            dispatcher.deploy();
        }

        private Instant ownTime() {
            return story.now().plus(clockAhead);
        }

        private void fire(Schedule schedule, Instant due) {
            after(Duration.between(ownTime(), due).toMillis() + 1, () -> {
                offer(() -> dispatcher.fired(schedule, schedule.isCron() ? due : null));
                fire(schedule, schedule.dueAfter(due).orElseThrow());
            });
        }

        @Override
        public void call(Attempt attempt) {
            start(attempt);
        }

        boolean start(Attempt attempt) {
            if (rounds != null) {
                return rounds.lead(attempt).isEmpty();
            }
            if (!conditionHolds()) {
                attempt.decline();
                return false;
            }
            Run run = attempt.start(spec).run();
            if (run != null) {
                work(run, false);
            }
            return run != null;
        }

        @Override
        public boolean offer(Runnable task) {
            after(random.nextInt(10) == 0 ? random.nextInt(2_000) : random.nextInt(3), task);
            return true;
        }

        @Override
        public boolean isLive(Schedule schedule) {
            return true;
        }

        @Override
        public void seen(Ledger ledger, Instant storeTime) {
            Optional.ofNullable(rounds).ifPresent(all -> all.seen(ledger, storeTime));
        }

        @Override
        public void cancelled() {
            Optional.ofNullable(rounds).ifPresent(Rounds::cancel);
        }

        @Override
        public LockSpec spec() {
            return spec;
        }

        @Override
        public int parallelism() {
            return story.options.parallelism();
        }

        @Override
        public int clusterParallelism() {
            return spec.job().equals(Options.JOB) ? story.options.clusterParallelism() : 0;
        }

        @Override
        public Optional<String> keyedLeader() {
            return Optional.of(Options.JOB).filter(leader -> !leader.equals(spec.job()));
        }

        @Override
        public boolean conditionHolds() {
            return conditionSince != null;
        }

        @Override
        public Optional<KeyList> keys(Run round) {
            LockRecord.SchedulePart latest = store.record(spec.job()).schedule();
            List<String> keys =
                    story.options.keysAt(latest == null ? story.options.tickAt(story.now()) : latest.tick());
            return Optional.of(KeyList.of(spec, keys.spliterator(), key -> new KeyList.Key((String) key, key)))
                    .filter(list -> conditionHolds());
        }

        @Override
        public void run(KeyList.Key key, Run run) {
            work(run, false);
        }
    }
}
