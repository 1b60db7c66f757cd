package io.exclusiveschedule.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.test.server.SqlServer.Kind;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A fence table that the first release made and wrote goes on working after its upgrade, with that release's rights. */
class FenceFormatTest {
    private static final String NAME = "Abrechnung-f\u00fcr-M\u00e4rz";
    private static final long STORED_TOKEN = 1_767_571_200_000_123L;

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, postgresql", "MARIADB, mysql", "MYSQL, mysql", "H2, h2"})
    void theStoredTokenStands(Kind kind, String dialect) {
        try (TestDatabase database = new TestDatabase(kind)) {
            DataSource administrator = database.pool();
            new JdbcTemplate(administrator).execute("DROP TABLE IF EXISTS exclusive_fence");
            new ResourceDatabasePopulator(
                            false,
                            false,
                            "UTF-8",
                            new ClassPathResource("format-1/fence-" + dialect + ".sql"),
                            new ClassPathResource(Table.RESOURCES + "fence-v1-to-v2-" + dialect + ".sql"))
                    .execute(administrator);
            Account account = new Account(database, kind);
            account.grant("SELECT, INSERT, UPDATE", "exclusive_fence");
            JdbcTransactionManager manager = new JdbcTransactionManager(account.pool());
            Fence fence = JdbcFence.builder(manager)
                    .timeLimit(TestDatabase.AMPLE_LIMIT)
                    .build();
            Runnable commit = () -> new TransactionTemplate(manager).executeWithoutResult(transaction -> {});

            assertThat(fence.checkSetUp()).isEmpty();
            assertThat(fence.raise(NAME, STORED_TOKEN - 1)).isEmpty();
            try (Fence.Scope oldNode = fence.guard(NAME, STORED_TOKEN, () -> {})) {
                commit.run();
                assertThat(fence.raise(NAME, STORED_TOKEN + 1)).isPresent();
                assertThatThrownBy(commit::run).isInstanceOf(FencedOutException.class);
            }
            assertThat(fence.raise("new", 7)).isPresent();
            assertThatThrownBy(() -> fence.sweep(8, List::of)).hasMessageContaining("sweep the fence");

            assertThat(new JdbcTemplate(administrator)
                            .queryForList("SELECT token FROM exclusive_fence ORDER BY token", Long.class))
                    .containsExactly(7L, STORED_TOKEN + 1);
        }
    }
}
