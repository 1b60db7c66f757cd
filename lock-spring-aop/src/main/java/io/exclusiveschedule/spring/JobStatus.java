package io.exclusiveschedule.spring;

import io.exclusiveschedule.Health;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.internal.record.Due;
import io.exclusiveschedule.internal.status.Diagnosis;
import io.exclusiveschedule.internal.status.JobSnapshot;
import io.exclusiveschedule.internal.status.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * How a job stood when it was asked. Times are the store's. For a job with keys, a run is a whole round; for one with
 * dynamic names, only the health, the pause and the schedule are known.
 */
public final class JobStatus {
    private final JobSnapshot state;
    private final LockRecord record;
    private final Verdict verdict;

    JobStatus(JobSnapshot state) {
        this.state = state;
        this.verdict = Diagnosis.of(state);
        this.record = state.own().record();
    }

    /** How the job stands with all its keys or names, as the endpoint and the dashboard show it. */
    public Health health() {
        return verdict.health();
    }

    /** Whether somebody should look at the job. That can hold while it is paused or stopping, if it has also failed. */
    public boolean needsAttention() {
        return verdict.needsAttention();
    }

    /** Why it has that health, in sentences for people; empty if there is nothing to say. The wording may change. */
    public Optional<String> reason() {
        return Optional.of(verdict.reason()).filter(reason -> !reason.isEmpty());
    }

    /**
     * Under {@code everyTick}, how many ticks have come and not succeeded, one that is running included; for a job with
     * keys, those of the key that is furthest behind. It counts up to 100,000. For any other job it is 0.
     */
    public long owedTicks() {
        return state.owedTicks();
    }

    /** When this was read. */
    public Instant storeTime() {
        return state.now();
    }

    /** Whether this node has a schedule for the job. */
    public boolean isScheduled() {
        return state.isScheduled();
    }

    /** Whether some node holds the job's lock, or that of one of its dynamic names. */
    public boolean isRunning() {
        return state.isRunning();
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
        return state.own().lastOutcome();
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
        return state.warning();
    }

    @Override
    public String toString() {
        return record.name() + ": "
                + (isRunning() ? "running" : lastOutcome().map(Outcome::name).orElse("never run"))
                + (isPaused() ? ", paused" : "")
                + nextRun().map(time -> ", next at " + time).orElse("");
    }
}
