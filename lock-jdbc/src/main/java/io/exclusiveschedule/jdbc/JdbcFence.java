package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.Receipt;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Scope;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.util.function.SingletonSupplier;

/**
 * Rolls back the transactions of a fenced job once a newer holder has started, whichever backend keeps the lock.
 *
 * <p>It covers the transactions that the given managers commit on the job's thread. It does not cover
 * auto-commit statements, other threads or other databases. The table {@code exclusive_fence} must be in the managers'
 * database. A refused commit throws {@link FencedOutException}.
 */
public final class JdbcFence implements Fence {

    private record Parts(List<FencedManager> managers, FenceTable table, JdbcGuard guard) {}

    private final SingletonSupplier<Parts> parts;
    private final BooleanSupplier applicable;
    private volatile Runnable beforeFirstContact = () -> {};

    /** A fence with the {@linkplain #builder builder's} defaults. */
    public JdbcFence(PlatformTransactionManager manager) {
        this(builder(manager));
    }

    private JdbcFence(Builder builder) {
        Supplier<List<FencedManager>> lookUp = builder.managers;
        SchemaInitialization initialization = builder.initialization;
        SqlDialect dialect = builder.dialect;
        Duration timeLimit = builder.timeLimit;
        applicable = builder.applicable;
        parts = SingletonSupplier.of(() -> {
            List<FencedManager> managers = lookUp.get();
            DataSource dataSource = managers.get(0).dataSource();
            FenceTable table = new FenceTable(dataSource, initialization, dialect, timeLimit);
            table.beforeFirstContact(beforeFirstContact);
            return new Parts(managers, table, new JdbcGuard(dataSource, table));
        });
    }

    /**
     * Starts a fence for a {@code JdbcTransactionManager} or a {@code JpaTransactionManager}, and for any others on the
     * same {@code DataSource}.
     */
    public static Builder builder(PlatformTransactionManager manager, PlatformTransactionManager... others) {
        List<PlatformTransactionManager> rest = List.of(others);
        return new Builder(() -> {
            FencedManager first = FencedManager.of(manager);
            Stream<FencedManager> siblings = rest.stream()
                    .map(other -> first.sibling(other)
                            .orElseThrow(() -> new SetUpException("The transaction manager " + other
                                    + " does not use the DataSource of the fence's first one: leave it out")));
            return Stream.concat(Stream.of(first), siblings).toList();
        });
    }

    @Override
    public List<String> checkSetUp() {
        try {
            return listening().table().checkSetUp();
        } catch (SetUpException e) {
            return List.of(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public boolean isApplicable() {
        return applicable.getAsBoolean();
    }

    @Override
    public boolean covers(Object transactionManager) {
        List<FencedManager> managers = parts.obtain().managers();
        return transactionManager instanceof PlatformTransactionManager manager
                && managers.get(0).sibling(manager).filter(managers::contains).isPresent();
    }

    @Override
    public void checkCaller(String name) {
        if (parts.obtain().guard().isInTransaction()) {
            throw new IllegalStateException(
                    "The fenced job \"" + name + "\" was called inside a transaction, which would"
                            + " commit unchecked after the lock is released: call it outside, and begin transactions within it");
        }
    }

    @Override
    public Optional<Receipt> raise(String name, long token) {
        return parts.obtain().table().raise(name, token);
    }

    @Override
    public Scope guard(String name, long token, Runnable superseded) {
        return listening().guard().guard(name, token, superseded);
    }

    @Override
    public Optional<String> readCheckpoint(Slot slot) {
        return parts.obtain().table().readCheckpoint(slot);
    }

    @Override
    public void sweep(long belowToken, Function<String, List<String>> unwanted) {
        parts.obtain().table().sweep(belowToken, unwanted);
    }

    void beforeFirstContact(Runnable action) {
        beforeFirstContact = action;
    }

    // Before every run, in case something has replaced a manager's listeners since.
    private Parts listening() {
        Parts found = parts.obtain();
        found.managers().forEach(manager -> manager.listenWith(found.guard()));
        return found;
    }

    /** The settings of a {@link JdbcFence}. */
    public static final class Builder {

        private final Supplier<List<FencedManager>> managers;
        private Duration timeLimit = Database.DEFAULT_TIME_LIMIT;
        private SchemaInitialization initialization = SchemaInitialization.EMBEDDED;
        private @Nullable SqlDialect dialect;
        private BooleanSupplier applicable = () -> true;

        Builder(Supplier<List<FencedManager>> managers) {
            this.managers = managers;
        }

        Builder applicableIf(BooleanSupplier applicable) {
            this.applicable = applicable;
            return this;
        }

        /** How long raising or checking the fence may take: 100 ms to 1 hour, by default 5 seconds. */
        public Builder timeLimit(Duration timeLimit) {
            this.timeLimit = Database.checkedTimeLimit("timeLimit", timeLimit);
            return this;
        }

        /** When to create or upgrade the fence table. By default only in an in-memory database. */
        public Builder initializeSchema(SchemaInitialization initialization) {
            this.initialization = initialization;
            return this;
        }

        /** Uses this dialect and does not detect one. */
        public Builder dialect(SqlDialect dialect) {
            this.dialect = dialect;
            return this;
        }

        /** Touches neither the database nor the managers. */
        public JdbcFence build() {
            return new JdbcFence(this);
        }
    }
}
