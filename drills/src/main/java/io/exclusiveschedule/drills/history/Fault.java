package io.exclusiveschedule.drills.history;

/** What a drill does to a node or to the store. */
public enum Fault {
    /** SIGKILL. */
    KILL("kill -9"),
    /** SIGSTOP for longer than the lease. */
    FREEZE("SIGSTOP"),
    /** A shutdown that does not wait long enough for every job. */
    TERMINATE("SIGTERM"),
    /** Nothing passes between node and store, and what was sent arrives late. */
    SILENT_LINK("silent link"),
    /** The store gets the node's requests, and the node no replies. */
    LOST_REPLIES("lost replies"),
    /** The node's open connections go silent and stay so, while new ones work. */
    STRANDED("stranded connections"),
    /** The clock of the node's scheduler jumps. */
    CLOCK_SKEW("clock skew"),
    /** An operator pauses a job, and later resumes it. */
    PAUSE("pause"),
    /** An operator stops a run, and later retries its tick. */
    STOP("stop"),
    /** Every node is killed, and the next start only after a while. */
    ALL_DOWN("all nodes down"),
    /** The store stops or crashes, and returns with its data. */
    RESTART("restart"),
    /** The same, for so long that cron ticks must be caught up. */
    LONG_OUTAGE("long outage"),
    /** The lock table is locked, or the store's writes are paused. */
    HELD_WRITES("held writes"),
    /** The store's clock steps back by ten minutes. It is put right during a restart, when no lease is valid. */
    CLOCK_STEP("clock step"),
    /** The primary of a group of servers hands over to a replica, as in maintenance. */
    STEP_DOWN("step-down"),
    /** The primary of a MongoDB replica set is killed, and returns after the election. */
    FAILOVER("failover"),
    /** The same for a master of a Redis Cluster, whose replica may lack the latest writes. */
    LOSSY_FAILOVER("Redis failover"),
    /** Redis crashes and returns empty. */
    WIPE("restart, empty");

    /** How long a node may take to get past stranded connections, in milliseconds. */
    public static final long TIME_TO_RECONNECT = 20_000;

    /** How long the store's clock stays behind. */
    public static final long TIME_BEHIND = 8_000;

    /** What comes this soon after a fault may have been under way before it. */
    public static final long TIME_IN_FLIGHT = 1_000;

    private final String label;

    Fault(String label) {
        this.label = label;
    }

    /** Otherwise it strikes one node. */
    public boolean strikesAll() {
        return compareTo(ALL_DOWN) >= 0;
    }

    /** Whether the store may forget what it has confirmed. */
    public boolean losesData() {
        return this == WIPE || this == LOSSY_FAILOVER;
    }

    /** The name in reports and timelines. */
    public String label() {
        return label;
    }
}
