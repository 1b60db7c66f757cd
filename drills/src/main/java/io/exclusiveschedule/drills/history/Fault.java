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
    /** The clock of the node's scheduler jumps. */
    CLOCK_SKEW("clock skew"),
    /** The store stops or crashes, and returns with its data. */
    RESTART("restart"),
    /** Redis crashes and returns empty. */
    WIPE("restart, empty");

    private final String label;

    Fault(String label) {
        this.label = label;
    }

    /** The name in reports and timelines. */
    public String label() {
        return label;
    }
}
