package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.RecordPage;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.StoreSnapshot;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the records in one table of PostgreSQL, MariaDB, MySQL or H2, or of a database described by a
 * {@link SqlDialect}.
 *
 * <p>Each call borrows a connection of its own and commits at once, so it never joins the caller's transaction. The
 * database is first contacted by the first call, not by the constructor. There is nothing to close.
 */
public final class JdbcLockProvider implements LockProvider {

    static final String DEFAULT_TABLE = "exclusive_lock";
    static final String DATA_SOURCE_BEAN = "exclusiveScheduleDataSource";

    private static final int LARGEST_PAGE = 1_000;

    private record Steps(Claims claims, Renewals renewals, Releases releases) {}

    private final Table table;
    private final Database database;
    private final HistoryTable history;
    private volatile @Nullable Steps steps;

    /** A provider with the {@linkplain #builder builder's} defaults. */
    public JdbcLockProvider(DataSource dataSource) {
        this(builder(dataSource));
    }

    private JdbcLockProvider(Builder builder) {
        table = new Table("lock", builder.table, Rows.COLUMNS, Rows.COLUMNS_OF_FORMAT_1);
        Settings settings = new Settings(builder.initialization, builder.dialect, builder.timeLimit);
        database = new Database(builder.dataSource, table, settings);
        history = new HistoryTable(builder.dataSource, table, settings);
    }

    /** Starts a provider on a {@code DataSource} that leads every node to the same database. */
    public static Builder builder(DataSource dataSource) {
        return new Builder(Objects.requireNonNull(dataSource, "dataSource"));
    }

    @Override
    public StoreSnapshot read(Collection<String> names) {
        return database.call("read records", session -> Records.read(session, names));
    }

    @Override
    public List<Acquisition> claim(List<Claim> claims) {
        return database.callOften(
                "acquire a lock", session -> steps(session).claims().claim(session, claims));
    }

    @Override
    public List<Renewal> renew(List<LockRequest> leases) {
        return database.callForLease(
                "renew leases", session -> steps(session).renewals().renew(session, leases));
    }

    @Override
    public List<Boolean> release(List<Release> releases) {
        return database.callForLease(
                "release a lock", session -> steps(session).releases().release(session, releases));
    }

    @Override
    public boolean replace(@Nullable LockRecord expected, LockRecord replacement) {
        return database.call("write a record", session -> new WholeRecords(session).replace(expected, replacement));
    }

    @Override
    public boolean delete(LockRecord expected) {
        return database.call("delete a record", session -> new WholeRecords(session).delete(expected));
    }

    @Override
    public RecordPage page(String job, String namePrefix, @Nullable String cursor, int limit) {
        if (limit < 1 || limit > LARGEST_PAGE) {
            throw new IllegalArgumentException("The limit of page() is " + limit + ": use 1 to " + LARGEST_PAGE);
        }
        String after = cursor == null ? null : Pages.nameIn(cursor);
        return database.call("list records", session -> new Pages(session).read(job, namePrefix, after, limit));
    }

    /** The table {@code exclusive_history}, or one named after the lock table if that has another name. */
    @Override
    public Optional<HistoryStore> asHistory() {
        return Optional.of(history);
    }

    @Override
    public List<String> checkSetUp() {
        if (database.connections().areRouted()) {
            return List.of("The lock's DataSource routes between databases, but locks need one fixed database: give the"
                    + " lock that one, as a bean named " + DATA_SOURCE_BEAN + " or through JdbcLockProvider's"
                    + " constructor, and put the tenant in the lock's name");
        }
        return database.checkSetUp(session -> steps(session).renewals().checkSetUp(session));
    }

    @Override
    public String diagnoseStall() {
        return database.connections().diagnoseStall();
    }

    @Override
    public String toString() {
        return "jdbc (" + database.vendorIfKnown().map(vendor -> vendor + ", ").orElse("") + "table " + table.name()
                + ")";
    }

    void beforeFirstContact(Runnable action) {
        database.beforeFirstContact(action);
        history.beforeFirstContact(action);
    }

    // Threads that race here build equal ones.
    private Steps steps(Session session) {
        Steps known = steps;
        if (known == null) {
            Home home = session.home();
            known = new Steps(new Claims(home), new Renewals(home), new Releases(home));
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

        /** When to create or upgrade the table. By default only in an in-memory database. */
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
