package io.exclusiveschedule.internal.schedule;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.internal.record.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** What one job is told to do on this node, which changes as its schedules begin and are cancelled. */
final class JobPlans {

    final Plan.Kind kind;
    final @Nullable String leader;
    volatile LockSpec spec;

    private final JobHost host;
    private final boolean recordsEveryTick;
    private final List<Schedule> added = new CopyOnWriteArrayList<>();
    private final Set<Schedule> fired = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Plan latest;

    JobPlans(LockSpec spec, Plan.Kind kind, @Nullable String leader, JobHost host, boolean recordsEveryTick) {
        this.spec = spec;
        this.kind = kind;
        this.leader = leader;
        this.host = host;
        this.recordsEveryTick = recordsEveryTick;
    }

    void add(Schedule schedule) {
        added.add(schedule);
    }

    List<Schedule> liveSchedules() {
        return added.stream().filter(host::isLive).toList();
    }

    boolean areAllCancelled() {
        return !added.isEmpty() && added.stream().noneMatch(host::isLive);
    }

    /** Returns whether this is the schedule's first firing, which ends its initial delay. */
    boolean noteFiring(Schedule schedule) {
        return fired.add(schedule);
    }

    boolean hasFired() {
        return !fired.isEmpty();
    }

    boolean hasCronFired() {
        return fired.stream().anyMatch(Schedule::isCron);
    }

    Plan with(List<Schedule> schedules) {
        return new Plan(spec, kind, schedules, leader, recordsEveryTick);
    }

    /** Without the intervals whose initial delay has yet to pass. */
    Plan inForce() {
        List<Schedule> inForce = new ArrayList<>(added);
        inForce.removeIf(schedule -> !host.isLive(schedule) || !(schedule.isCron() || fired.contains(schedule)));
        Plan plan = latest;
        if (plan == null || !plan.spec().equals(spec) || !plan.schedules().equals(inForce)) {
            plan = with(inForce);
            latest = plan;
        }
        return plan;
    }

    /** The records that the job's decisions depend on. */
    List<String> recordNames() {
        return leader == null ? List.of(spec.name()) : List.of(spec.name(), leader);
    }
}
