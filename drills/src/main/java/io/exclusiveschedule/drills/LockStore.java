package io.exclusiveschedule.drills;

import io.exclusiveschedule.test.server.FaultyLink;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** The server that holds the locks, with what a drill can do to it. */
interface LockStore {

    /** To a group of servers, it leads only to one of those that a node asks for the others' addresses. */
    FaultyLink newLink();

    /** The Spring properties of a node that reaches this store through that link. */
    List<String> propertiesFor(FaultyLink link);

    default void stop() {
        throw new IllegalStateException("A group of servers is never stopped as a whole");
    }

    /** Kills the server; of a group, the one that takes the writes. */
    void crash();

    void startAgain() throws InterruptedException;

    default void restartWith(Map<String, String> environment) {
        throw new IllegalStateException("This store cannot run on another clock");
    }

    /** Makes every write to the locks wait for that long, while connections stay up. */
    default void holdWrites(long millis) throws InterruptedException, SQLException {
        throw new IllegalStateException("Only a lone server's writes are held");
    }

    /** Makes the primary hand over to a replica. */
    default void stepDown() throws InterruptedException {
        throw new IllegalStateException("This store has no replica");
    }

    default void wipe() {
        throw new IllegalStateException("Only Redis is drilled for the loss of its data");
    }

    void close();
}
