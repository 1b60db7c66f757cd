package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.LockAdmin;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.StoreSnapshot;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the records in one table of PostgreSQL, MariaDB, MySQL or H2, or of a database described by a
 * {@link SqlDialect}.
 *
 * <p>Each call borrows a connection of its own and commits at once, so it never joins the caller's transaction. The
 * database is first contacted by the first call, not by the constructor. There is nothing to close.
 */
public final class JdbcLockProvider implements LockProvider, LockAdmin {

    static final String DEFAULT_TABLE = "exclusive_lock";
    static final String DATA_SOURCE_BEAN = "exclusiveScheduleDataSource";

    private final Table table;
    private final Duration timeLimit;
    private final Database database;
    private volatile @Nullable LeaseSteps steps;

    /** A provider with the {@linkplain #builder builder's} defaults. */
    public JdbcLockProvider(DataSource dataSource) {
        this(builder(dataSource));
    }

    private JdbcLockProvider(Builder builder) {
        table = new Table("lock", builder.table, Records.COLUMNS, builder.initialization);
        timeLimit = builder.timeLimit;
        database = new Database(builder.dataSource, table, builder.dialect, timeLimit);
    }

    /** Starts a provider on a {@code DataSource} that leads every node to the same database. */
    public static Builder builder(DataSource dataSource) {
        return new Builder(Objects.requireNonNull(dataSource, "dataSource"));
    }

    @Override
    public Acquisition tryAcquire(LockRequest request) {
        return database.callOften(
                "acquire a lock", (session, dialect) -> steps(dialect).acquire(session, request));
    }

    @Override
    public List<Renewal> renew(List<LockRequest> leases) {
        if (leases.isEmpty()) {
            return List.of();
        }
        return database.callOften(
                "renew leases", (session, dialect) -> steps(dialect).renew(session, leases));
    }

    @Override
    public boolean release(LockRequest lease, Outcome outcome) {
        return database.callOften(
                "release a lock", (session, dialect) -> steps(dialect).release(session, lease, outcome));
    }

    @Override
    public StoreSnapshot read(Collection<String> names) {
        return database.call(
                "read records", (session, dialect) -> records(dialect).read(session, names));
    }

    @Override
    public StoreSnapshot list(String job, int limit) {
        if (limit < 0) {
            throw new IllegalArgumentException("The limit of list() is " + limit + ": use 0 or more");
        }
        return database.call(
                "list records", (session, dialect) -> records(dialect).list(session, job, limit));
    }

    @Override
    public void enableCatchUp(String job) {
        database.call(
                "enable catching up", (session, dialect) -> records(dialect).enableCatchUp(session, job));
    }

    @Override
    public void pause(String name, String job) {
        database.call("pause a lock", (session, dialect) -> records(dialect).pause(session, name, job));
    }

    @Override
    public void resume(String name) {
        database.call("resume a lock", (session, dialect) -> records(dialect).resume(session, name));
    }

    @Override
    public boolean requestStop(String name) {
        return database.call(
                "request a stop", (session, dialect) -> records(dialect).requestStop(session, name));
    }

    @Override
    public boolean forceRelease(String name) {
        return database.call(
                "force a release", (session, dialect) -> records(dialect).forceRelease(session, name));
    }

    @Override
    public List<String> checkSetUp() {
        if (database.connections().areRouted()) {
            return List.of("The lock's DataSource routes between databases, but locks need one fixed database: give the"
                    + " lock that one, as a bean named " + DATA_SOURCE_BEAN + " or through JdbcLockProvider's"
                    + " constructor, and put the tenant in the lock's name");
        }
        return database.checkSetUp((session, dialect) -> steps(dialect).checkRenewal(session));
    }

    @Override
    public String diagnoseStall() {
        return database.connections().diagnoseStall();
    }

    @Override
    public String toString() {
        return "jdbc ("
                + database.dialectIfKnown().map(dialect -> dialect + ", ").orElse("") + "table " + table.name() + ")";
    }

    private Records records(SqlDialect dialect) {
        return new Records(new RecordRules(table, dialect));
    }

    // Threads that race here build equal ones.
    private LeaseSteps steps(SqlDialect dialect) {
        LeaseSteps known = steps;
        if (known == null) {
            known = LeaseSteps.of(new RecordRules(table, dialect), timeLimit);
            steps = known;
        }
        return known;
    }

    /** The settings of a {@link JdbcLockProvider}. */
    public static final class Builder {

        private final DataSource dataSource;
        private String table = DEFAULT_TABLE;
        private Duration timeLimit = Database.DEFAULT_TIME_LIMIT;
        private SchemaInitialization initialization = SchemaInitialization.EMBEDDED;
        private @Nullable SqlDialect dialect;

        private Builder(DataSource dataSource) {
            this.dataSource = dataSource;
        }

        /** The table, as {@code table} or {@code schema.table}. By default {@code exclusive_lock}. */
        public Builder table(String table) {
            this.table = Table.checkedName("table", table);
            return this;
        }

        /** How long a call may take, the wait for a connection included: 100 ms to 1 hour, by default 5 seconds. */
        public Builder timeLimit(Duration timeLimit) {
            this.timeLimit = Database.checkedTimeLimit("timeLimit", timeLimit);
            return this;
        }

        /** When to create the table. By default only in an in-memory database. */
        public Builder initializeSchema(SchemaInitialization initialization) {
            this.initialization = initialization;
            return this;
        }

        /** Uses this dialect and does not detect one. */
        public Builder dialect(SqlDialect dialect) {
            this.dialect = dialect;
            return this;
        }

        /** Does not contact the database. */
        public JdbcLockProvider build() {
            return new JdbcLockProvider(this);
        }
    }
}
