package io.exclusiveschedule.drills;

import io.exclusiveschedule.test.server.FaultyLink;
import io.exclusiveschedule.test.server.SqlServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;

/**
 * A database that holds both the locks and the ledger.
 *
 * @param server the database
 * @param lockTable the statement that locks the lock table until the connection closes
 * @param parameters what follows a node's URL
 */
record SqlLockStore(SqlServer server, String lockTable, String parameters) implements LockStore {

    @Override
    public FaultyLink newLink() {
        return FaultyLink.to(server.host(), server.port());
    }

    @Override
    public List<String> propertiesFor(FaultyLink link) {
        return List.of("drill.sql.jdbc-url=" + server.jdbcUrl(link.port()) + parameters);
    }

    @Override
    public void stop() {
        server.stop();
    }

    @Override
    public void crash() {
        server.kill();
    }

    @Override
    public void startAgain() {
        server.startAgain();
    }

    @Override
    public void restartWith(Map<String, String> environment) {
        server.restartWith(environment);
    }

    @Override
    public void holdWrites(long millis) throws InterruptedException, SQLException {
        try (Connection connection = server.connect();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute(lockTable);
            Thread.sleep(millis);
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
