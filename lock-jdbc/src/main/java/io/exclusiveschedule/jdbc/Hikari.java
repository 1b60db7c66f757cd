package io.exclusiveschedule.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import com.zaxxer.hikari.pool.HikariPool;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import javax.sql.DataSource;

/** What Boot's default pool offers beyond {@link DataSource}. Loaded only where that pool is on the class path. */
final class Hikari {

    private Hikari() {}

    /** Whether {@link #borrow} can stand in for {@code getConnection()}: a running pool with nothing around it. */
    static boolean lendsWithTimeLimit(DataSource dataSource) {
        return dataSource.getClass() == HikariDataSource.class
                && dataSource instanceof HikariDataSource pool
                && !pool.isClosed()
                && !pool.isAllowPoolSuspension()
                && pool.getHikariPoolMXBean() instanceof HikariPool;
    }

    static Connection borrow(DataSource dataSource, Duration limit) throws SQLException {
        HikariDataSource pool = (HikariDataSource) dataSource;
        return ((HikariPool) pool.getHikariPoolMXBean())
                .getConnection(Math.min(limit.toMillis(), pool.getConnectionTimeout()));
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
