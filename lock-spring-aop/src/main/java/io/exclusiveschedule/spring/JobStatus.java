package io.exclusiveschedule.spring;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.internal.record.Due;
import io.exclusiveschedule.spring.internal.observe.Silence;
import io.exclusiveschedule.spring.internal.operate.JobState;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * How a job stood when it was asked. Times are the store's. For a job with keys, a run is a whole round; for one with
 * dynamic names, only the pause and the schedule are known.
 */
public final class JobStatus {
    private final JobState state;
    private final LockRecord record;

    JobStatus(JobState state) {
        this.state = state;
        this.record = state.record();
    }

    /** When this was read. */
    public Instant storeTime() {
        return state.storeTime();
    }

    /** Whether this node has a schedule for the job. */
    public boolean isScheduled() {
        return state.scheduled();
    }

    /** Whether some node holds the job's lock. */
    public boolean isRunning() {
        return record.isHeld(storeTime());
    }

    /** Whether the whole job is paused. */
    public boolean isPaused() {
        return record.paused();
    }

    /** When the next tick, retry or rerun is due by this node's schedule; empty without one, and while paused. */
    public Optional<Instant> nextRun() {
        return state.next().map(Due::at);
    }

    /** How the latest run of any kind ended; empty before the first, and while it runs. */
    public Optional<Outcome> lastOutcome() {
        return JobState.outcomeOf(record, storeTime());
    }

    /** When the latest run that succeeded ended. */
    public Optional<Instant> lastSuccess() {
        return Optional.ofNullable(record.lease()).map(LockRecord.LeasePart::succeededAt);
    }

    /** The latest tick that has started, which is the one that {@link JobHandle#retry} repeats. */
    public Optional<Instant> lastTick() {
        return Optional.ofNullable(record.schedule()).map(LockRecord.SchedulePart::tick);
    }

    /** How many runs of {@link #lastTick} have started. */
    public int attempts() {
        return state.ledger().attempts();
    }

    /** How long ago the first tick was due that no success has followed; zero if there is none. */
    public Duration overdue() {
        return state.overdue();
    }

    /** What holds the job back that it did not ask for, such as a wrong clock, with the cure. */
    public Optional<String> warning() {
        return state.silence().map(Silence::description);
    }

    @Override
    public String toString() {
        return record.name() + ": "
                + (isRunning() ? "running" : lastOutcome().map(Outcome::name).orElse("never run"))
                + (isPaused() ? ", paused" : "")
                + nextRun().map(time -> ", next at " + time).orElse("");
    }
}
