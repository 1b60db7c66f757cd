package io.exclusiveschedule.drills.history;

/**
 * One execution of a job's body.
 *
 * @param job the job
 * @param node where it ran
 * @param token its lease's token
 * @param tick the tick that it served
 * @param attempt 1, or more for a rerun
 * @param span from its first statement to its last, or to the end of its process
 * @param ending how it ended
 */
public record Run(Job job, String node, long token, long tick, long attempt, Span span, Ending ending) {

    /** How a run ends. */
    public enum Ending {
        /** It did its work, and the store confirmed that. */
        RELEASED,
        /** It did its work, but the store may not know. */
        FINISHED,
        /** It stopped at an interrupt. */
        INTERRUPTED,
        /** Its process, or the drill, ended first. */
        CUT_OFF
    }

    /** The time of its first statement. */
    public long start() {
        return span.from();
    }

    /** The time when it stopped, however it did. */
    public long stop() {
        return span.to();
    }

    /** Whether it did all its work. */
    public boolean finished() {
        return ending == Ending.RELEASED || ending == Ending.FINISHED;
    }
}
