package io.exclusiveschedule.jdbc;

import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.util.ClassUtils;

/** Borrows from the application's {@link DataSource}, and remembers whether that is what calls are stuck on. */
final class Connections {

    private static final boolean HIKARI_PRESENT =
            ClassUtils.isPresent("com.zaxxer.hikari.HikariDataSource", Connections.class.getClassLoader());

    private final DataSource dataSource;
    private final @Nullable Hikari hikari;
    private final AtomicInteger waiting = new AtomicInteger();
    private volatile boolean lastBorrowFailed;
    private volatile boolean hasNetworkTimeout = true;

    Connections(DataSource dataSource) {
        this.dataSource = dataSource;
        this.hikari = HIKARI_PRESENT ? Hikari.ifPlain(dataSource) : null;
    }

    boolean canLimitWait() {
        return hikari != null && hikari.keepsDeadlines();
    }

    boolean canOpenUnused() {
        return hikari != null;
    }

    Session open(Deadline deadline, boolean mayUseSpare, boolean mayCancel) throws SQLException {
        return open(deadline, mayCancel, pool -> pool.borrow(deadline, mayUseSpare));
    }

    /** A connection as the pool's settings make it if {@link #canOpenUnused}, and otherwise any. */
    Session openUnused(Deadline deadline) throws SQLException {
        return open(deadline, true, pool -> pool.borrowSpare(deadline));
    }

    private Session open(Deadline deadline, boolean mayCancel, Session.Reader<Hikari, Session> fromHikari)
            throws SQLException {
        try {
            return borrow(deadline, mayCancel, fromHikari);
        } catch (SQLFeatureNotSupportedException e) {
            // Hikari takes this answer for a broken link and closes the connection, so the driver is asked only once.
            hasNetworkTimeout = false;
            return borrow(deadline, mayCancel, fromHikari);
        }
    }

    private Session borrow(Deadline deadline, boolean mayCancel, Session.Reader<Hikari, Session> fromHikari)
            throws SQLException {
        Session session = null;
        boolean failed = true;
        waiting.incrementAndGet();
        try {
            // The call may have waited for its worker until now.
            deadline.requireMillisLeft();
            // A pool that is not running yet starts here, with a new connection.
            session = hikari != null && hikari.isRunning()
                    ? fromHikari.read(hikari)
                    : new Session(dataSource.getConnection(), deadline, () -> {});
            // A lazy proxy goes to the pool only now.
            if (hasNetworkTimeout) {
                session.limitNetworkWait(mayCancel);
            }
            failed = false;
            return session;
        } finally {
            if (failed && session != null) {
                session.close();
            }
            lastBorrowFailed = failed;
            waiting.decrementAndGet();
        }
    }

    /** Has a plain Hikari pool replace its connections, which it would otherwise test one by one, for seconds each. */
    void replaceIdle() {
        if (hikari != null) {
            hikari.replaceIdle();
        }
    }

    boolean areRouted() {
        try {
            return dataSource.isWrapperFor(AbstractRoutingDataSource.class);
        } catch (SQLException e) {
            // Some pools refuse the question. A router would have answered it.
            return false;
        }
    }

    String diagnoseStall() {
        if (waiting.get() == 0 && !lastBorrowFailed) {
            return "";
        }
        if (HIKARI_PRESENT && Hikari.hasRoom(dataSource)) {
            return "The pool has room but gives no connection: check the database and the network, and that the"
                    + " driver has a time limit for logins, such as PostgreSQL's loginTimeout";
        }
        return "The lock is waiting for a connection. Unless the database is down, this is pool starvation: the"
                + " application has taken every pooled connection. Give the lock a DataSource of its own, as a bean"
                + " named " + JdbcLockProvider.DATA_SOURCE_BEAN + " or through JdbcLockProvider's constructor";
    }
}
