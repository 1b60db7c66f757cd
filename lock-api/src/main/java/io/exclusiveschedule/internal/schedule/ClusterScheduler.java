package io.exclusiveschedule.internal.schedule;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.internal.lease.ActiveLease;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.lease.RunEnd;
import io.exclusiveschedule.internal.lease.RunObserver;
import io.exclusiveschedule.internal.lease.Workers;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.internal.record.Timetable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The running jobs that one node has on one store. It passes the news of each run on to those that it concerns. */
public final class ClusterScheduler {

    private final Leases leases;
    private final Shared shared;
    private final RecordSweeper sweeper;
    private final Map<String, List<Dispatcher>> byLock = new ConcurrentHashMap<>();
    private final Set<Dispatcher> followers = Collections.synchronizedSet(new LinkedHashSet<>());

    public ClusterScheduler(Leases leases) {
        Workers workers = leases.workers();
        OutageGate gate = new OutageGate(workers);
        this.leases = leases;
        this.shared = new Shared(
                leases,
                new StorePoller(leases, () -> gate.failed(null)),
                gate,
                workers.newPool("wake-up", 1),
                workers.newPool("note", 1));
        this.sweeper = new RecordSweeper(leases);
        leases.observe(new Observer());
        leases.useTimetables(this::timetableOf);
    }

    /**
     * A running job without schedules. Add them, then deploy it.
     *
     * @param leader the name of the job that it follows
     */
    public Dispatcher register(LockSpec spec, Plan.Kind kind, @Nullable String leader, JobHost host) {
        Dispatcher dispatcher = new Dispatcher(shared, spec, kind, leader, host, cancelled -> forget(spec, cancelled));
        byLock.merge(
                spec.name(),
                List.of(dispatcher),
                (known, added) -> Stream.concat(known.stream(), added.stream()).toList());
        if (leader != null) {
            followers.add(dispatcher);
        }
        return dispatcher;
    }

    public List<Dispatcher> dispatchers() {
        return byLock.values().stream()
                .flatMap(List::stream)
                .filter(Dispatcher::isLive)
                .toList();
    }

    /** More than one where several methods or beans share the name. */
    public List<Dispatcher> dispatchersOf(String name) {
        return byLock.getOrDefault(name, List.of()).stream()
                .filter(Dispatcher::isLive)
                .toList();
    }

    /** The cron ticks that this node has for the lock. */
    public Timetable timetableOf(LockSpec lock) {
        List<Schedule> schedules = new ArrayList<>();
        driving(lock).forEach(job -> schedules.addAll(job.schedules()));
        return schedules.isEmpty() ? Timetable.NONE : Timetable.of(schedules);
    }

    public StorePoller poller() {
        return shared.poller();
    }

    public RecordSweeper sweeper() {
        return sweeper;
    }

    public Leases leases() {
        return leases;
    }

    /** An operator has written the lock's record from this node, which need not wait for its next poll to know. */
    public void recordChanged(LockSpec lock) {
        driving(lock).forEach(Dispatcher::refresh);
    }

    /** Stops reading in the background, or takes it up again. */
    public void suspend(boolean suspend) {
        shared.poller().suspend(suspend);
    }

    /** Cancels every job. Runs in progress go on. */
    public void close() {

        dispatchers().forEach(Dispatcher::cancel);
    }

    private void forget(LockSpec spec, Dispatcher dispatcher) {
        followers.remove(dispatcher);
        byLock.computeIfPresent(spec.name(), (name, known) -> {
            List<Dispatcher> others =
                    known.stream().filter(other -> !other.equals(dispatcher)).toList();
            return others.isEmpty() ? null : others;
        });
    }

    // A dispatcher whose name is dynamic is listed under its job.
    private List<Dispatcher> driving(LockSpec lock) {
        List<Dispatcher> found = new ArrayList<>(byLock.getOrDefault(lock.name(), List.of()));
        if (!lock.job().equals(lock.name())) {
            found.addAll(byLock.getOrDefault(lock.job(), List.of()));
        }
        found.removeIf(dispatcher -> !dispatcher.spec().name().equals(lock.name()));
        return found;
    }

    private final class Observer implements RunObserver {

        @Override
        public void started(ActiveLease lease) {
            LockSpec spec = lease.spec();
            if (!spec.name().equals(spec.job()) && spec.key().isEmpty()) {
                sweeper.watchDynamicNames(spec);
            }
            driving(spec).forEach(dispatcher -> dispatcher.started(lease));
        }

        @Override
        public void ended(ActiveLease lease, RunEnd end) {
            driving(lease.spec()).forEach(dispatcher -> dispatcher.ended(lease, end.ledger()));
            if (lease.ledger().isPresent()) {
                wakeFollowersOf(lease.spec());
            }
        }

        @Override
        public void releasedLate(LockSpec lock) {
            recordChanged(lock);
            wakeFollowersOf(lock);
        }

        private void wakeFollowersOf(LockSpec lock) {
            List.copyOf(followers).stream()
                    .filter(job -> job.follows(lock.name()))
                    .forEach(Dispatcher::refresh);
        }
    }
}
