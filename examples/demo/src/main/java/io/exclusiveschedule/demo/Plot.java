package io.exclusiveschedule.demo;

import java.util.List;

/** What the jobs, the timeline and the verdict agree on. */
public final class Plot {
    /** The time between the short job's ticks. */
    public static final int TICK_SECONDS = 2;

    /** Both jobs' {@code lockAtMostFor}. */
    public static final int LEASE_SECONDS = 4;

    /** How long the long job works. */
    public static final int REPORT_SECONDS = 3 * LEASE_SECONDS;

    static final List<String> NODES = List.of("A", "B", "C");

    private Plot() {}
}
