package io.exclusiveschedule.drills.history;

import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * What one run holds: a job, or one of its keys. The promises apply to each by itself.
 *
 * @param job the job
 * @param key empty for the job's own lock
 */
public record Lock(Job job, String key) {

    /** The entry of {@code scheduleAll} that is missing from its source in the second half of every half minute. */
    public static final Lock FICKLE = new Lock(Job.REMIND, "t1");

    private static final long HALF_MINUTE = 30_000;

    /** Those under which a job's body runs. */
    public static List<Lock> all() {
        return Stream.of(Job.values()).flatMap(job -> allOf(job).stream()).toList();
    }

    /** The same for one job. */
    public static List<Lock> allOf(Job job) {
        return (job.keys().isEmpty() ? Stream.of("") : job.keys().stream())
                .map(key -> new Lock(job, key))
                .toList();
    }

    /** The reverse of {@link #toString()}. */
    public static Lock parse(String subject) {
        String[] parts = subject.split("/", 2);
        return new Lock(Job.valueOf(parts[0]), parts.length > 1 ? parts[1] : "");
    }

    /** When this entry was deleted, if it is missing at that time. */
    public OptionalLong deletedAt(long time) {
        long deleted = time - Math.floorMod(time, HALF_MINUTE) + HALF_MINUTE / 2;
        return equals(FICKLE) && time >= deleted ? OptionalLong.of(deleted) : OptionalLong.empty();
    }

    /** Otherwise it is a job's own lock. */
    public boolean isKey() {
        return !key.isEmpty();
    }

    /** As in an event's subject: {@code INVOICE}, or {@code BILL/t3}. */
    @Override
    public String toString() {
        return isKey() ? job + "/" + key : job.name();
    }
}
