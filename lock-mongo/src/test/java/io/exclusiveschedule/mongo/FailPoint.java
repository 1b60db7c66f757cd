package io.exclusiveschedule.mongo;

import static io.exclusiveschedule.mongo.Shared.SERVER;

import java.util.List;
import org.bson.Document;

/** One of the shared server's own fail points, which is on until it is closed. */
final class FailPoint implements AutoCloseable {

    private final String name;
    private final long hitsBefore;

    private FailPoint(String name, Object mode, Document data) {
        this.name = name;
        this.hitsBefore = configure(mode, data);
    }

    /** The next write to a single document is committed, and its connection is closed before the reply. */
    static FailPoint stepDownAfterNextWrite() {
        return new FailPoint("onPrimaryTransactionalWrite", new Document("times", 1), new Document());
    }

    /** @param failure as {@code failCommand} takes it, such as <code>{errorCode: 189}</code> */
    static FailPoint once(String command, String failure) {
        return new FailPoint("failCommand", new Document("times", 1), failing(command, failure));
    }

    static FailPoint always(String command, int errorCode) {
        return new FailPoint("failCommand", "alwaysOn", failing(command, "{errorCode: " + errorCode + "}"));
    }

    private static Document failing(String command, String failure) {
        return Document.parse(failure).append("failCommands", List.of(command));
    }

    private long configure(Object mode, Document data) {
        return SERVER.command(new Document("configureFailPoint", name)
                        .append("mode", mode)
                        .append("data", data))
                .get("count", Number.class)
                .longValue();
    }

    @Override
    public void close() {
        if (configure("off", new Document()) == hitsBefore) {
            throw new AssertionError("No command met the fail point " + name);
        }
    }
}
