package io.exclusiveschedule.drills.history;

/** The jobs on every node, as the checker knows them. A constant's name is also its lock's. */
public enum Job {
    /** A short cron job. */
    PULSE(1_000, 0),
    /** A fixedDelay job that outlasts its lease. */
    POLL(300, 0),
    /** A long, fenced fixedDelay job that ignores interrupts and writes to SQL. */
    LEDGER(800, 0),
    /** A cron job with {@code rerunAbandoned} and {@code catchUpWithin}. */
    INVOICE(10_000, 0),
    /** The same, half a period later. */
    REPORT(10_000, 5_000);

    /** Every job's {@code lockAtMostFor}, in milliseconds. */
    public static final long LEASE = 1_500;

    private final long interval;
    private final long offset;

    Job(long interval, long offset) {
        this.interval = interval;
        this.offset = offset;
    }

    /** The period of a cron job or the delay of another, in milliseconds. */
    public long interval() {
        return interval;
    }

    /** A cron job's first tick after that time. */
    public long tickAfter(long time) {
        return time - Math.floorMod(time - offset, interval) + interval;
    }

    /** Otherwise it is a fixedDelay job. */
    public boolean isCron() {
        return this == PULSE || isRecovered();
    }

    /** Whether the job has opted in to reruns and catching up. */
    public boolean isRecovered() {
        return this == INVOICE || this == REPORT;
    }

    /** Whether the fence guards the job's commits. */
    public boolean isFenced() {
        return this == LEDGER;
    }
}
