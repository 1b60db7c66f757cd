package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.CompositeFence;
import io.exclusiveschedule.Fence;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.util.function.SingletonSupplier;

/**
 * Rolls back the transactions of a fenced job once a newer holder has started, whichever backend keeps the lock.
 *
 * <p>It covers the transactions that the given managers commit on the job's thread. It does not cover
 * auto-commit statements, other threads or other databases. The table {@code exclusive_fence} must be in the managers'
 * database. A refused commit throws {@link FencedOutException}.
 */
public final class JdbcFence extends CompositeFence {

    private final SingletonSupplier<List<Fence>> parts;
    private final BooleanSupplier applicable;
    private volatile Runnable beforeFirstContact = () -> {};

    /** A fence with the {@linkplain #builder builder's} defaults. */
    public JdbcFence(PlatformTransactionManager manager) {
        this(builder(manager));
    }

    private JdbcFence(Builder builder) {
        Supplier<List<FencedManager>> lookUp = builder.managers;
        Settings settings = new Settings(builder.initialization, builder.dialect, builder.timeLimit);
        applicable = builder.applicable;
        parts = SingletonSupplier.of(() -> {
            FenceTable table = new FenceTable(lookUp.get(), settings);
            table.database.beforeFirstContact(beforeFirstContact);
            return List.of(table);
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
            return super.checkSetUp();
        } catch (SetUpException e) {
            return List.of(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public boolean isApplicable() {
        return applicable.getAsBoolean();
    }

    @Override
    protected List<Fence> parts() {
        return parts.obtain();
    }

    void beforeFirstContact(Runnable action) {
        beforeFirstContact = action;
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
