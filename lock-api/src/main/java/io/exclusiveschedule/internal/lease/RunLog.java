package io.exclusiveschedule.internal.lease;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.RunListener;
import io.exclusiveschedule.internal.record.UnreadableStateException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes events to the log. A failing store is logged when a job first meets it and when that job gets through. */
final class RunLog implements RunListener {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveRunner.class);

    private final LockProvider store;
    private final Map<String, Integer> failuresByJob = new HashMap<>();

    RunLog(LockProvider store) {
        this.store = store;
    }

    @Override
    public void onEvent(RunEvent event) {
        if (event instanceof RunEvent.Started started) {
            storeAnswered(event.job());
            log.debug("\"{}\" started with token {}", started.name(), started.token());
        } else if (event instanceof RunEvent.Finished finished) {
            log.debug("\"{}\" ended after {}: {}", finished.name(), finished.duration(), finished.outcome());
        } else if (event instanceof RunEvent.Skipped skipped) {
            skipped(skipped);
        } else if (event instanceof RunEvent.Renewed) {
            storeAnswered(event.job());
        } else if (event instanceof RunEvent.StoreFailed failed && failed.step() != RunEvent.Step.READ) {
            // Background reads cover many jobs at once, so their reader logs for itself.
            storeFailed(failed);
        } else if (event instanceof RunEvent.LeaseLost lost) {
            log.warn("\"{}\" lost its lease (token {}): {}", lost.name(), lost.token(), lost.reason());
        } else if (event instanceof RunEvent.Interrupted interrupted) {
            interrupted(interrupted);
        } else if (event instanceof RunEvent.TookOver took) {
            log.warn("The run of \"{}\" before this one, on {}, never ended", took.name(), took.deadNode());
        } else if (event instanceof RunEvent.Overran overran) {
            log.info(
                    "\"{}\" was still running at its tick {}, which is skipped", overran.name(), overran.skippedTick());
        } else if (event instanceof RunEvent.GaveUp gaveUp) {
            gaveUp(gaveUp);
        }
    }

    private static void gaveUp(RunEvent.GaveUp event) {
        String why = switch (event.reason()) {
            case ATTEMPTS_SPENT ->
                " after " + event.attempts() + " attempts without success. Find out why they failed or were"
                        + " abandoned, then retry it by hand";
            case STOPPED -> " after " + event.attempts() + " attempts, because it was stopped. Retry it by hand";
            case REPLACED ->
                " after " + event.attempts()
                        + " attempts, because a newer tick has started. Use backfill to make it up";
            case TOO_LATE -> " as too late to start. Use backfill to make it up, and catchUpWithin to allow more time";
            case SCHEDULE_CHANGED -> " because the schedule or everyTick was changed. Use backfill to make it up";
        };
        log.error(
                "Tick {} of \"{}\"{}{} was given up{}",
                event.tick(),
                event.job(),
                event.through().equals(event.tick()) ? "" : ", with all after it through " + event.through() + ",",
                event.keys().isEmpty() ? "" : " for the keys " + event.keys(),
                why);
    }

    private void skipped(RunEvent.Skipped skipped) {
        switch (skipped.reason()) {
            case PAUSED, HELD, TOO_SOON, TICK_SERVED -> storeAnswered(skipped.job());
            case CONDITION, SHUTTING_DOWN, STORE_FAILURE -> {}
        }
        log.debug("\"{}\" skipped: {}", skipped.name(), skipped.reason());
    }

    private void interrupted(RunEvent.Interrupted interrupted) {
        if (interrupted.reason() != Outcome.TIMED_OUT) {
            log.warn("\"{}\" is being interrupted: {}", interrupted.name(), interrupted.reason());
            return;
        }
        log.warn(
                "\"{}\" passed its maxRunTime; it is interrupted and its lease is no longer renewed{}",
                interrupted.name(),
                interrupted.where().stream().map(frame -> "\n\tat " + frame).collect(Collectors.joining()));
    }

    private void storeFailed(RunEvent.StoreFailed failed) {
        if (failed.cause() instanceof UnreadableStateException damage) {
            log.error("{}", damage.getMessage());
            return;
        }
        if (failuresByJob.merge(failed.job(), 1, Integer::sum) > 1) {
            log.debug(
                    "\"{}\" failed at {} again: {}",
                    failed.job(),
                    failed.step(),
                    failed.cause().toString());
            return;
        }
        log.warn(
                "The lock store {} is failing for \"{}\" at {}. The job cannot run until the store answers",
                store,
                failed.job(),
                failed.step(),
                failuresByJob.size() == 1 ? failed.cause() : withoutStack(failed.cause()));
    }

    private static Throwable withoutStack(RuntimeException cause) {
        Throwable brief = new LockStoreException(String.valueOf(cause.getMessage()));
        brief.setStackTrace(new StackTraceElement[0]);
        return brief;
    }

    private void storeAnswered(String job) {
        Integer failures = failuresByJob.remove(job);
        if (failures != null) {
            log.info("The lock store {} answers again for \"{}\", after {} failed calls", store, job, failures);
        }
    }
}
