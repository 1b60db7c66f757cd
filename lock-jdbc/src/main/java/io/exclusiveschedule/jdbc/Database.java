package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.LockStoreException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs steps against one table, each on a connection of its own and within a time limit.
 *
 * <p>A call has one {@link Deadline}, which its {@link Session} passes on to the pool, the socket and the server. Not
 * every pool and driver keeps it, and a proxy may hand a thread the connection of its open transaction. So a step runs
 * on one of a fixed number of {@link Workers} while its caller waits. That hand-over adds a quarter to a lock's cycle,
 * and the frequent steps go without it while pool, driver and server are known to keep the deadline.
 */
final class Database {

    static final Duration DEFAULT_TIME_LIMIT = Duration.ofSeconds(5);

    private static final Duration SHORTEST_TIME_LIMIT = Duration.ofMillis(100);
    private static final Duration LONGEST_TIME_LIMIT = Duration.ofHours(1);
    private static final int MAX_TRIES = 3;
    private static final Logger log = LoggerFactory.getLogger(Database.class);

    /** What the pool's connections are like. If one had to be adapted, every one is asked. */
    private record Survey(Vendor.Link link, boolean adapts) {}

    private final Connections connections;
    private final Table table;
    private final Settings settings;
    // Apart, so that calls that wait for a starved pool keep no renewal from the spare connection.
    private final Workers workers = new Workers("jdbc", 16);
    private final Workers leaseWorkers = new Workers("jdbc", 8);
    private final Workers oneWorker = new Workers("jdbc", 1);
    private volatile Runnable beforeFirstContact = () -> {};
    private volatile @Nullable Home knownHome;
    // Any failure puts it in doubt, and the next call looks again.
    private volatile @Nullable Survey survey;

    Database(DataSource dataSource, Table table, Settings settings) {
        this.connections = new Connections(dataSource);
        this.table = table;
        this.settings = settings;
    }

    static Duration checkedTimeLimit(String setting, Duration limit) {
        if (limit.compareTo(SHORTEST_TIME_LIMIT) < 0 || limit.compareTo(LONGEST_TIME_LIMIT) > 0) {
            throw new IllegalArgumentException(setting + " of " + limit + " is out of range: use 100ms to 1h");
        }
        return limit;
    }

    Duration timeLimit() {
        return settings.timeLimit();
    }

    Connections connections() {
        return connections;
    }

    /** The action runs on the caller's thread ahead of each call, until the table has been found. */
    void beforeFirstContact(Runnable action) {
        beforeFirstContact = action;
    }

    Home home() {
        Home known = knownHome;
        return known != null ? known : call("find the table", Session::home);
    }

    Optional<Vendor> vendorIfKnown() {
        return Optional.ofNullable(knownHome)
                .map(Home::vendor)
                .or(() -> Optional.ofNullable(settings.dialect()).map(SqlDialect::vendor));
    }

    /** Runs a step, or throws {@link LockStoreException}. The action completes "Could not ...". */
    <T> T call(String action, Session.Reader<Session, T> step) {
        return new Call<>(action, step, workers).onWorker();
    }

    /** As {@link #call}, one at a time, so that open dashboards cannot fill the pool while the table is slow. */
    <T> T callInTurn(String action, Session.Reader<Session, T> step) {
        return new Call<>(action, step, oneWorker).onWorker();
    }

    /** As {@link #call}, for a step that is frequent enough to be worth the caller's own thread. */
    <T> T callOften(String action, Session.Reader<Session, T> step) {
        return new Call<>(action, step, workers).onAnyThread();
    }

    /** As {@link #callOften}, for a renewal or a release, which may use the spare connection. */
    <T> T callForLease(String action, Session.Reader<Session, T> step) {
        return new Call<>(action, step, leaseWorkers).onAnyThread();
    }

    /** What is wrong with the database or the table, as far as can be told now, or else what the last check finds. */
    List<String> checkSetUp(Session.Reader<Session, List<String>> lastCheck) {
        try {
            return call("check the set-up", session -> {
                table.requireReadable(session);
                table.requireWritable(session);
                return lastCheck.read(session);
            });
        } catch (SetUpException e) {
            return List.of(String.valueOf(e.getMessage()));
        } catch (LockStoreException e) {
            if (e.getCause() instanceof SQLException cause && SqlStates.isBadSetUp(cause)) {
                return List.of(e.getMessage() + ". Correct the DataSource's URL, user or password");
            }
            log.warn("{}. Jobs that need it are skipped until the database answers", e.getMessage());
            return List.of();
        }
    }

    private final class Call<T> {
        private final String action;
        private final Session.Reader<Session, T> step;
        private final Workers lane;
        private final Deadline deadline;

        Call(String action, Session.Reader<Session, T> step, Workers lane) {
            if (knownHome == null) {
                beforeFirstContact.run();
            }
            this.deadline = Deadline.after(timeLimit());
            this.action = action;
            this.step = step;
            this.lane = lane;
        }

        T onWorker() {
            try {
                return lane.await(() -> run(true), timeLimit().plusMillis(Session.GRACE_MILLIS));
            } catch (CompletionException e) {
                if (e.getCause() instanceof LockStoreException failure) {
                    throw failure;
                }
                throw failure(
                        e.getCause() instanceof TimeoutException ? "no answer within " + timeLimit() : e.toString(), e);
            }
        }

        T onAnyThread() {
            Survey known = survey;
            if (knownHome == null || known == null || !known.link().keepsLimit() || !connections.canLimitWait()) {
                return onWorker();
            }
            boolean interrupted = Thread.interrupted();
            try {
                return run(false);
            } finally {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        }

        private T run(boolean onWorker) {
            try {
                Home home = knownHome;
                return runAt(home != null ? home : findHome(), onWorker);
            } catch (LockStoreException e) {
                throw e;
            } catch (SQLException e) {
                dropStrandedConnections(e);
                throw failure(String.valueOf(e.getMessage()), e);
            } catch (RuntimeException e) {
                throw failure(String.valueOf(e.getMessage()), e);
            }
        }

        private T runAt(Home home, boolean onWorker) throws SQLException {
            try (Session session = connections.open(deadline, lane.equals(leaseWorkers), onWorker)) {
                session.useAutoCommit();
                for (int tries = 1; ; tries++) {
                    try {
                        prepare(session, home, onWorker);
                        return step.read(session);
                    } catch (SQLException e) {
                        survey = null;
                        if (tries == MAX_TRIES || !SqlStates.isRolledBack(e)) {
                            throw e;
                        }
                    }
                }
            }
        }

        private void prepare(Session session, Home home, boolean onWorker) throws SQLException {
            Survey found = survey;
            session.speak(home, found != null ? found.link() : Vendor.Link.UNKNOWN, onWorker);
            if (found == null || found.adapts()) {
                boolean adapted = session.adapt();
                if (found == null) {
                    found = new Survey(home.vendor().examine(session), adapted);
                    session.speak(home, found.link(), onWorker);
                    survey = found;
                }
            }
        }

        /** Every node must find the same table, so it looks on a connection that nobody has used, if it can have one. */
        private Home findHome() throws SQLException {
            try (Session session = connections.openUnused(deadline)) {
                session.useAutoCommit();
                SqlDialect chosen = settings.dialect();
                Vendor vendor = (chosen != null
                                ? chosen
                                : SqlDialect.detect(session.connection().getMetaData()))
                        .vendor();
                prepare(session, new Home(vendor, table.name(), ""), true);
                if (!connections.canOpenUnused()) {
                    table.requireUnambiguous(session);
                }
                table.prepare(session, settings.initialization());
                Home home = vendor.locate(session, table);
                knownHome = home;
                return home;
            } catch (SQLException | RuntimeException e) {
                survey = null;
                throw e;
            }
        }

        /** After a failover or a firewall's reset, the pool's idle connections are as silent as this one was. */
        private void dropStrandedConnections(SQLException failure) {
            if (deadline.hasPassed()
                    && SqlStates.isConnectionFailure(failure)
                    && vendorIfKnown().filter(Vendor::isServer).isPresent()) {
                connections.replaceIdle();
            }
        }

        private LockStoreException failure(String why, Exception cause) {
            return new LockStoreException("Could not " + action + " in the table " + table.name() + ": " + why, cause);
        }
    }
}
