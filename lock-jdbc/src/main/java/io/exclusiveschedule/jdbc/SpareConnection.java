package io.exclusiveschedule.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One connection beside a Hikari pool and made from its settings, for the first contact, and for renewals and releases
 * while the application holds all the others. It exists only while it is needed, so nothing has to close it and it stops
 * no checkpoint.
 */
final class SpareConnection {
    private static final Duration IDLE_TIME = Duration.ofSeconds(2);
    private static final Executor LATER = CompletableFuture.delayedExecutor(
            IDLE_TIME.toMillis(), TimeUnit.MILLISECONDS, new Workers("jdbc-spare", 1)::execute);

    private final HikariDataSource model;
    private volatile @Nullable HikariDataSource spare;
    private int users;
    private Deadline idleAt = Deadline.after(IDLE_TIME);

    SpareConnection(HikariDataSource model) {
        this.model = model;
    }

    boolean isOpen() {
        return spare != null;
    }

    Session borrow(Deadline deadline, long millis) throws SQLException {
        HikariDataSource pool = enter();
        try {
            return new Session(Hikari.borrow(pool, millis), deadline, this::leave);
        } catch (SQLException | RuntimeException e) {
            leave();
            throw e;
        }
    }

    private synchronized HikariDataSource enter() {
        HikariDataSource pool = spare;
        if (pool == null) {
            pool = new HikariDataSource(settings());
            spare = pool;
            LATER.execute(this::closeIfIdle);
        }
        users++;
        return pool;
    }

    private synchronized void leave() {
        users--;
        idleAt = Deadline.after(IDLE_TIME);
    }

    private void closeIfIdle() {
        HikariDataSource idle;
        synchronized (this) {
            if (users > 0 || !idleAt.hasPassed()) {
                LATER.execute(this::closeIfIdle);
                return;
            }
            idle = Objects.requireNonNull(spare);
            spare = null;
        }
        idle.close();
    }

    /** A pool of one, which logs in on its own thread and is not counted among the application's. */
    private HikariConfig settings() {
        HikariConfig settings = new HikariConfig();
        model.copyStateTo(settings);
        settings.setPoolName(model.getPoolName() + "-exclusive-schedule-spare");
        settings.setMaximumPoolSize(1);
        settings.setMinimumIdle(0);
        settings.setInitializationFailTimeout(-1);
        settings.setAllowPoolSuspension(false);
        settings.setRegisterMbeans(false);
        settings.setHealthCheckRegistry(null);
        if (settings.getMetricRegistry() != null) {
            settings.setMetricRegistry(null);
        }
        settings.setMetricsTrackerFactory(null);
        return settings;
    }
}
