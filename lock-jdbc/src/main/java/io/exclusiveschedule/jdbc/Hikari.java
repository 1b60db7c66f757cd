package io.exclusiveschedule.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import com.zaxxer.hikari.pool.HikariPool;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What Boot's default pool offers beyond {@link DataSource}. Loaded only where that pool is on the class path. */
final class Hikari {

    /** How long a renewal or a release waits for the pool before it turns to the spare, and the other way round. */
    private static final long TURN_MILLIS = 250;

    private final HikariDataSource pool;
    private final SpareConnection spare;

    private Hikari(HikariDataSource pool) {
        this.pool = pool;
        this.spare = new SpareConnection(pool);
    }

    /** Null for a wrapper or a subclass, which may route, log in or set up in ways that must not be bypassed. */
    static @Nullable Hikari ifPlain(DataSource dataSource) {
        return dataSource.getClass() == HikariDataSource.class ? new Hikari((HikariDataSource) dataSource) : null;
    }

    /** Whether {@link #borrow} can stand in for {@code getConnection()}, which starts the pool. */
    boolean isRunning() {
        return !pool.isClosed() && pool.getHikariPoolMXBean() instanceof HikariPool;
    }

    /** A suspended pool makes its borrowers wait without a limit. */
    boolean keepsDeadlines() {
        return isRunning() && !pool.isAllowPoolSuspension();
    }

    Session borrow(Deadline deadline, boolean mayUseSpare) throws SQLException {
        if (!mayUseSpare) {
            long millis = Math.min(deadline.requireMillisLeft(), pool.getConnectionTimeout());
            return new Session(borrow(pool, millis), deadline, () -> {});
        }
        for (boolean poolsTurn = true; ; poolsTurn = !poolsTurn) {
            long millis = Math.min(deadline.requireMillisLeft(), TURN_MILLIS);
            try {
                // A pool with room is late because the database is, and a spare would fare no better.
                return poolsTurn || !isFull()
                        ? new Session(borrow(pool, spare.isOpen() && isFull() ? 0 : millis), deadline, () -> {})
                        : spare.borrow(deadline, millis);
            } catch (SQLTransientConnectionException late) {
                if (deadline.hasPassed()) {
                    throw late;
                }
            }
        }
    }

    /** The application never has this connection, so it cannot have left anything on it. */
    Session borrowSpare(Deadline deadline) throws SQLException {
        return spare.borrow(deadline, Math.min(deadline.requireMillisLeft(), pool.getConnectionTimeout()));
    }

    static Connection borrow(HikariDataSource pool, long millis) throws SQLException {
        Connection connection = ((HikariPool) pool.getHikariPoolMXBean()).getConnection(millis);
        // Hikari does not know H2's code for a broken link, and never tests a connection that is in constant use.
        if (connection.unwrap(Connection.class).isClosed()) {
            pool.evictConnection(connection);
            throw new SQLTransientConnectionException("the pool lent a connection that was broken");
        }
        return connection;
    }

    private boolean isFull() {
        return pool.getHikariPoolMXBean().getTotalConnections() >= pool.getMaximumPoolSize();
    }

    /** Connections that are in use are left to finish their work. */
    void replaceIdle() {
        if (isRunning() && pool.getHikariPoolMXBean().getIdleConnections() > 0) {
            pool.getHikariPoolMXBean().softEvictConnections();
        }
    }

    /** True only if this is known to be a pool that could lend a connection, were the database to answer. */
    static boolean hasRoom(DataSource dataSource) {
        try {
            if (!dataSource.isWrapperFor(HikariDataSource.class)) {
                return false;
            }
            HikariDataSource pool = dataSource.unwrap(HikariDataSource.class);
            HikariPoolMXBean state = pool.getHikariPoolMXBean();
            return state == null || state.getActiveConnections() < pool.getMaximumPoolSize();
        } catch (SQLException e) {
            return false;
        }
    }
}
