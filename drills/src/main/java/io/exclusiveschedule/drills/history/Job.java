package io.exclusiveschedule.drills.history;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The jobs of a drill, as the checker knows them. A constant's name is also the job's. */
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
    REPORT(10_000, 5_000),
    /** The same with {@code @Async}. */
    EXPORT(10_000, 2_000),
    /** The same with {@code retryAfter}. It throws in up to three attempts of each tick. */
    CHARGE(10_000, 3_000),
    /** The same, scheduled at run time and replaced by an equal schedule every few seconds. */
    SYNC(10_000, 7_000),
    /** A short fixedRate job, scheduled at run time. */
    BEAT(2_000, 0),
    /** A cron job with keys, {@code rerunAbandoned} and {@code catchUpWithin}. */
    BILL(10_000, 8_000),
    /** A cron job with keys and {@code catchUpWithin}, whose keys run at most once. */
    TALLY(10_000, 4_000),
    /**
     * A fenced cron job that commits chunks with checkpoints, and has {@code retryAfter} but neither
     * {@code rerunAbandoned} nor {@code catchUpWithin}. Nodes on the released jars have none of the jobs from here on.
     */
    IMPORT(10_000, 6_000),
    /** Follows {@link #IMPORT}, with {@code rerunAbandoned}. */
    ARCHIVE(10_000, 6_000),
    /** Exactly once for each tenant and tick: {@code fenced}, {@code @Transactional}, {@code everyTick} and keys. */
    BILLING(5_000, 1_000),
    /** Follows {@link #BILLING} key by key, with {@code rerunAbandoned}. */
    NOTIFY(5_000, 1_000),
    /** As {@link #BILL}, with {@code clusterParallelism}. */
    SHIP(10_000, 9_000),
    /** Two entries of {@code scheduleAll}, with reruns and catching up. One {@linkplain Lock#deletedAt comes and goes}. */
    REMIND(5_000, 2_000);

    /** Every job's {@code lockAtMostFor}, in milliseconds. */
    public static final long LEASE = 1_500;

    /** How long one key's run takes. */
    public static final long KEY_WORK = 400;

    /** How many keys of a job a node runs at a time. */
    public static final int PARALLELISM = 2;

    /** How many keys of {@link #SHIP} all nodes together may run at a time. */
    public static final int CLUSTER_PARALLELISM = 3;

    /** How many chunks make a tick of {@link #IMPORT}. */
    public static final int CHUNKS = 6;

    private final long interval;
    private final long offset;

    Job(long interval, long offset) {
        this.interval = interval;
        this.offset = offset;
    }

    /** The period or the delay, in milliseconds. */
    public long interval() {
        return interval;
    }

    /** A cron job's first tick after that time. */
    public long tickAfter(long time) {
        return time - Math.floorMod(time - offset, interval) + interval;
    }

    /** Whether the nodes on the released jars have it too. */
    public boolean isOnEveryNode() {
        return compareTo(IMPORT) < 0;
    }

    /** Whether its ticks are at set times. */
    public boolean isCron() {
        return !isFixedRate() && this != POLL && this != LEDGER;
    }

    /** Whether its interval counts from start to start. */
    public boolean isFixedRate() {
        return this == BEAT;
    }

    /** The job that this one follows, if any. */
    public Optional<Job> leader() {
        return Optional.ofNullable(this == ARCHIVE ? IMPORT : this == NOTIFY ? BILLING : null);
    }

    /** Whether a node also answers for the ticks at which it was not up. */
    public boolean catchesUp() {
        return isCron() && this != PULSE && this != IMPORT && leader().isEmpty();
    }

    /** Whether a tick whose holder died runs again. */
    public boolean isRerun() {
        return isCron() && this != PULSE && this != TALLY;
    }

    /** Whether the fence guards the job's commits. */
    public boolean isFenced() {
        return this == LEDGER || this == IMPORT || this == BILLING;
    }

    /** The delays of {@code retryAfter}, in milliseconds. */
    public List<Long> retryDelays() {
        return this == CHARGE || this == IMPORT || this == BILLING ? List.of(300L, 700L) : List.of();
    }

    /** Its keys or entries, if it has any. */
    public List<String> keys() {
        int count = switch (this) {
            case BILL -> 8;
            case SHIP -> 6;
            case TALLY -> 4;
            case BILLING, NOTIFY -> 3;
            case REMIND -> 2;
            default -> 0;
        };
        return IntStream.range(0, count).mapToObj(i -> "t" + i).toList();
    }
}
