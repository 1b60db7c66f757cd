package io.exclusiveschedule.drills.check;

/**
 * One case that the checker found.
 *
 * @param verdict what it is
 * @param time where to look in the history
 * @param evidence the runs or the tick concerned
 */
public record Finding(Verdict verdict, long time, String evidence) {

    @Override
    public String toString() {
        return verdict.meaning() + " at " + time + ": " + evidence;
    }
}
