package io.exclusiveschedule.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.test.LockProviderContract;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.springframework.core.io.FileSystemResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

/** The contract on a database of the user's own. {@code scripts/jdbc-contract} runs it; the build does not. */
class OwnDatabaseContract extends LockProviderContract {
    private static final String TABLE = setting("TABLE").orElse("exclusive_lock_contract");

    private static HikariDataSource pool;

    @BeforeAll
    static void connect() {
        pool = new HikariDataSource();
        pool.setJdbcUrl(setting("URL").orElseThrow(() -> new IllegalStateException("Run scripts/jdbc-contract")));
        setting("USER").ifPresent(pool::setUsername);
        setting("PASSWORD").ifPresent(pool::setPassword);
        setting("DDL").ifPresent(file -> new ResourceDatabasePopulator(new FileSystemResource(file)).execute(pool));
        JdbcLockProvider provider = provider();
        // These fail once, with the cause, where every test would. The first lets a database that is down pass.
        assertThat(provider.checkSetUp()).isEmpty();
        provider.read(List.of());
    }

    @AfterAll
    static void disconnect() {
        pool.close();
    }

    private static JdbcLockProvider provider() {
        JdbcLockProvider.Builder builder = JdbcLockProvider.builder(pool)
                .table(TABLE)
                .timeLimit(TestDatabase.AMPLE_LIMIT)
                .initializeSchema(SchemaInitialization.ALWAYS);
        setting("EPOCH_MICROS")
                .map(time -> SqlDialect.of("your dialect", time)
                        .withSkipLocked(setting("SKIP_LOCKED").orElse("")))
                .ifPresent(builder::dialect);
        return builder.build();
    }

    private static Optional<String> setting(String name) {
        return Optional.ofNullable(System.getenv("JDBC_" + name)).filter(value -> !value.isBlank());
    }

    @Override
    protected LockProvider newProvider() {
        return provider();
    }

    @Override
    protected void deleteRecord(String name) {
        new JdbcTemplate(pool).update("DELETE FROM " + TABLE + " WHERE name = ?", name);
    }
}
