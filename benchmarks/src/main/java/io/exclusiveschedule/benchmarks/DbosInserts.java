package io.exclusiveschedule.benchmarks;

import dev.dbos.transact.DBOS;
import dev.dbos.transact.config.DBOSConfig;
import dev.dbos.transact.context.WorkflowOptions;
import dev.dbos.transact.txstep.JdbcStepFactory;
import dev.dbos.transact.workflow.Workflow;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/**
 * DBOS Transact's counterpart to a key with a receipt: a workflow with one transactional step, whose id is the tick and
 * the key. It is called directly, so DBOS is spared the queue that would share the work between nodes.
 */
public final class DbosInserts implements AutoCloseable {

    private final DBOS dbos;
    private final Billing billing;

    DbosInserts(Clients clients) {
        dbos = new DBOS(DBOSConfig.defaults("bench")
                .withDataSource(clients.pool())
                .withDatabaseSchema(clients.site.prefix())
                // Or it would keep one of the pool's connections, to listen for messages that nobody sends.
                .withUseListenNotify(false));
        billing = dbos.registerProxy(
                Billing.class, new OneStep(new JdbcStepFactory(dbos, clients.pool(), clients.site.prefix())));
        dbos.launch();
    }

    @SuppressWarnings("try")
    void insert(String tick, int key) {
        try (var unused = new WorkflowOptions(tick + "/" + key).setContext()) {
            billing.bill(key);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        dbos.close();
    }

    /** What DBOS makes a proxy of. */
    public interface Billing {
        void bill(int key) throws SQLException;
    }

    /** The workflow. */
    public record OneStep(JdbcStepFactory steps) implements Billing {

        @Override
        @Workflow
        public void bill(int key) throws SQLException {
            steps.txStep(
                    (Connection connection) -> {
                        try (PreparedStatement insert = connection.prepareStatement(ExactlyOnce.INSERT)) {
                            insert.setInt(1, key);
                            insert.setLong(2, 0);
                            insert.executeUpdate();
                        }
                    },
                    "insert");
        }
    }
}
