package io.exclusiveschedule.drills.history;

/**
 * One line of a history. Fields that a kind does not use are empty or zero.
 *
 * @param time epoch milliseconds, counted on the monotonic clock that all processes of the machine share
 * @param node a lane's letter and the number of the JVM in it, such as {@code b3}, or {@link #STORE}
 * @param kind what happened
 * @param subject a {@link Lock}, the name of a {@link Fault}, or an {@link Order}
 * @param token the run's token
 * @param tick the run's tick, in epoch milliseconds
 * @param value as the kind says
 */
public record Event(long time, String node, Kind kind, String subject, long token, long tick, long value) {

    /** Stands for the node in events that concern the lock store or the ledger. */
    public static final String STORE = "store";

    /** What can happen. */
    public enum Kind {
        /** The node's application has started, and has reached the store. */
        UP,
        /** The node has this job. Only a node on the released jars says so, and is known by that. */
        DEPLOYED,
        /** The node's process is gone. */
        DOWN,
        /** A fault begins. */
        FAULT,
        /** That fault is over. */
        HEAL,
        /** The node's JVM got no processor for the last {@code value} ms. */
        STALL,
        /** A store call that took {@code value} ms has failed or was slow. */
        TROUBLE,
        /** The store granted or refused the job's lock. */
        ANSWER,
        /** The node read the record of a job that it claims only once the record shows it due. */
        READ,
        /** A job's body begins, as attempt {@code value}. */
        START,
        /** The body has done all its work. */
        FINISH,
        /** The body throws. */
        THROW,
        /** The body was interrupted and has stopped. */
        INTERRUPTED,
        /** The store confirmed that the run succeeded. */
        RELEASED,
        /** The store confirmed that the run failed. */
        FAILURE_RELEASED,
        /** The store confirmed that shutdown has handed the run over. */
        HANDED_OVER,
        /** The method's own transaction has committed. */
        COMMITTED,
        /** An operator is about to give an {@link Order}. The subject is its action and its job. */
        ORDERED,
        /** The node has answered that order: {@code value} is 1 if it was carried out. */
        OBEYED,
        /** A node read that the store has an unfinished attempt {@code value} at the tick. */
        RECORD_OPEN,
        /** A node read that the store has the tick as finished. */
        RECORD_FINISHED,
        /** The fenced job, having started, counted {@code value} ledger rows with lower tokens. */
        LEDGER_SEEN,
        /** The fence rolled a transaction back. */
        FENCED_OUT,
        /** When all nodes had gone, the ledger had {@code value} rows with this token. */
        LEDGER_FINAL,
        /** Likewise a row of the billing table, which the run with this token wrote for this tick. */
        BILLED,
        /** That row's window, from {@code value} until {@code tick}. The first has no start, and says 0. */
        WINDOW,
        /** Likewise a row for chunk {@code value} of this tick. */
        CHUNK
    }

    /** An event that concerns no run. */
    public static Event of(long time, String node, Kind kind, String subject, long value) {
        return new Event(time, node, kind, subject, 0, 0, value);
    }

    /** The reverse of {@link #toString()}. */
    public static Event parse(String line) {
        String[] field = line.split("\t", -1);
        return new Event(
                Long.parseLong(field[0]),
                field[1],
                Kind.valueOf(field[2]),
                field[3],
                Long.parseLong(field[4]),
                Long.parseLong(field[5]),
                Long.parseLong(field[6]));
    }

    /** Whether this is about that job's own lock. */
    public boolean concerns(Job job) {
        return subject.equals(job.name());
    }

    @Override
    public String toString() {
        return time + "\t" + node + "\t" + kind + "\t" + subject + "\t" + token + "\t" + tick + "\t" + value;
    }
}
