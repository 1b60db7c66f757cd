package io.exclusiveschedule.fences;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.test.context.ActiveProfiles;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.TestPropertySource;

/** All the rules, for each database and transaction manager. */
class FencesTest {

    @ContextConfiguration(classes = SqlApplication.class)
    abstract static class OnJdbc extends CheckpointRules {}

    @ActiveProfiles("jpa")
    abstract static class OnJpa extends OnJdbc {

        @Test
        void anEntityListenerMayCommitATransactionOfItsOwn() {
            only("plain");
            SqlApplication.Row.afterInsert = () -> {
                SqlApplication.Row.afterInsert = () -> {};
                inNewTransaction(() -> books.add("audit"));
            };
            passNights(1);

            assertThat(books.entries()).containsExactly(night(1).toString(), "audit");
        }
    }

    @Nested
    @TestPropertySource(properties = "database=POSTGRESQL")
    class PostgresJdbc extends OnJdbc {}

    @Nested
    @TestPropertySource(properties = "database=POSTGRESQL")
    class PostgresJpa extends OnJpa {}

    @Nested
    @TestPropertySource(properties = "database=MARIADB")
    class MariaDbJdbc extends OnJdbc {}

    @Nested
    @TestPropertySource(properties = "database=MARIADB")
    class MariaDbJpa extends OnJpa {}

    @Nested
    @TestPropertySource(properties = "database=MYSQL")
    class MySqlJdbc extends OnJdbc {}

    @Nested
    @TestPropertySource(properties = "database=MYSQL")
    class MySqlJpa extends OnJpa {}

    @Nested
    @TestPropertySource(properties = "database=H2")
    class H2Jdbc extends OnJdbc {}

    @Nested
    @TestPropertySource(properties = "database=H2")
    class H2Jpa extends OnJpa {}

    @Nested
    @ContextConfiguration(classes = MongoApplication.class)
    class MongoDb extends CheckpointRules {}
}
