package io.exclusiveschedule.jdbc;

import static io.exclusiveschedule.jdbc.Requests.held;
import static io.exclusiveschedule.jdbc.Requests.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.zaxxer.hikari.HikariDataSource;
import io.exclusiveschedule.test.server.SqlServer.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.sql.DataSource;
import liquibase.integration.spring.SpringLiquibase;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.beans.factory.aot.AotServices;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.jdbc.support.JdbcUtils;
import org.springframework.util.DigestUtils;

class SetUpTest {

    static DataSource inMemory() {
        return new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, postgresql", "MARIADB, mysql", "MYSQL, mysql", "H2, h2"})
    void promise7_aMissingTableStopsStartUpAndTheNamedScriptCuresIt(Kind kind, String script) {
        try (TestDatabase database = new TestDatabase(kind)) {
            DataSource pool = database.pool();
            JdbcLockProvider provider = JdbcLockProvider.builder(pool)
                    .timeLimit(TestDatabase.AMPLE_LIMIT)
                    .build();
            String resource = "io/exclusiveschedule/jdbc/lock-v2-" + script + ".sql";
            new JdbcTemplate(pool).execute("DROP TABLE IF EXISTS exclusive_lock");

            assertThat(provider.checkSetUp())
                    .singleElement()
                    .asString()
                    .contains("exclusive_lock", resource, "initialize-schema=always");

            new ResourceDatabasePopulator(new ClassPathResource(resource)).execute(pool);
            assertThat(provider.checkSetUp()).isEmpty();
            held(provider, "job");
            assertThat(provider.toString()).containsIgnoringCase(kind.name()).contains("exclusive_lock");
        }
    }

    @ParameterizedTest
    @EnumSource
    void nodesThatStartTogetherCreateTheTableWithoutAnError(Kind kind) throws Exception {
        for (int round = 0; round < 2; round++) {
            try (TestDatabase database = new TestDatabase(kind)) {
                int logged = database.server.log().length();
                HikariDataSource pool = database.pool(settings -> settings.setMinimumIdle(8));
                together(8, pool::getConnection).forEach(JdbcUtils::closeConnection);

                assertThat(together(8, () -> database.builder(pool).build().checkSetUp()))
                        .allMatch(List::isEmpty);

                assertThat(database.server.log().substring(logged)).doesNotContain("ERROR", "Exception");
            }
        }
    }

    @Test
    void aUserWhoMayNotCreateTablesIsToldSoUnlessTheTableIsThere() {
        try (TestDatabase database = new TestDatabase(Kind.POSTGRESQL)) {
            JdbcTemplate admin = new JdbcTemplate(database.pool());
            admin.execute("CREATE ROLE limited; CREATE SCHEMA \"Ops-1\"; GRANT USAGE ON SCHEMA \"Ops-1\" TO limited");
            String table = "\"Ops-1\".locks";
            JdbcLockProvider provider = database.builder(
                            database.pool(pool -> pool.setConnectionInitSql("SET ROLE limited")))
                    .table(table)
                    .build();

            assertThat(provider.checkSetUp())
                    .singleElement()
                    .asString()
                    .contains("could not be created", "lock-v2-postgresql.sql");

            assertThat(database.builder(database.pool()).table(table).build().checkSetUp())
                    .isEmpty();
            admin.execute("GRANT SELECT ON " + table + " TO limited");
            assertThat(provider.checkSetUp()).singleElement().asString().contains("grant SELECT, INSERT and UPDATE");
            admin.execute("GRANT INSERT, UPDATE ON " + table + " TO limited");
            assertThat(provider.checkSetUp()).isEmpty();
            held(provider, "job");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void promise7_aWrongPasswordStopsStartUp(Kind kind) {
        try (TestDatabase database = new TestDatabase(kind)) {
            assertThat(database.builder(database.pool(pool -> pool.setPassword("mistyped")))
                            .build()
                            .checkSetUp())
                    .singleElement()
                    .asString()
                    .contains("Correct the DataSource's URL, user or password")
                    .doesNotContain("mistyped");
        }
    }

    @Test
    void promise7_aTableOfAnotherShapeStopsStartUp() {
        DataSource dataSource = inMemory();
        new JdbcTemplate(dataSource).execute("CREATE TABLE shedlock (name VARCHAR(64), lock_until TIMESTAMP)");

        assertThat(JdbcLockProvider.builder(dataSource)
                        .table("shedlock")
                        .timeLimit(TestDatabase.AMPLE_LIMIT)
                        .build()
                        .checkSetUp())
                .singleElement()
                .asString()
                .contains("shedlock", "with the table renamed");
    }

    @Test
    void promise7_anUnknownDatabaseStopsStartUp() {
        DataSource unknown = new DriverManagerDataSource("jdbc:hsqldb:mem:unknown");

        assertThat(JdbcLockProvider.builder(unknown)
                        .timeLimit(TestDatabase.AMPLE_LIMIT)
                        .build()
                        .checkSetUp())
                .singleElement()
                .asString()
                .contains("HSQL Database Engine", "SqlDialect.of");
    }

    @Test
    void promise7_aDialectThatTheDatabaseRejectsStopsStartUp() {
        try (TestDatabase database = new TestDatabase(Kind.MARIADB)) {
            SqlDialect wrong = SqlDialect.MARIADB.withSkipLocked("WITH (READPAST)");

            assertThat(database.builder(database.pool()).dialect(wrong).build().checkSetUp())
                    .singleElement()
                    .asString()
                    .contains("could not be renewed", "MariaDB 10.6", "correct the dialect");
        }
    }

    @Test
    void promise7_aTenantRoutingDataSourceStopsStartUpEvenBehindAProxy() {
        assertThat(new JdbcLockProvider(new LazyConnectionDataSourceProxy(tenantRouter())).checkSetUp())
                .singleElement()
                .asString()
                .contains("one fixed database", "tenant in the lock's name");
    }

    static DataSource tenantRouter() {
        AbstractRoutingDataSource router = new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
                return "acme";
            }
        };
        router.setTargetDataSources(Map.of("acme", inMemory()));
        router.afterPropertiesSet();
        return router;
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a b", "locks; DROP TABLE orders", "a.b.c", "1st", "\"a\"\"b\"", "a'b", "\"$$\""})
    void aTableNameThatIsNoIdentifierIsRefused(String name) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> JdbcLockProvider.builder(inMemory()).table(name))
                .withMessageContainingAll(name, "schema.table");
    }

    @ParameterizedTest
    @ValueSource(strings = {"changelog", "changelog-upgraded"})
    void liquibaseTakesTheScriptsFromTheJar(String changelog) throws Exception {
        try (TestDatabase database = new TestDatabase(Kind.POSTGRESQL)) {
            String schema = "migrated_" + database.table;
            new JdbcTemplate(database.pool()).execute("CREATE SCHEMA " + schema);
            DataSource dataSource = database.pool(pool -> pool.setSchema(schema));
            SpringLiquibase liquibase = new SpringLiquibase();
            liquibase.setAnalyticsEnabled(false);
            liquibase.setResourceLoader(new DefaultResourceLoader());
            liquibase.setChangeLog("classpath:" + changelog + ".yaml");
            liquibase.setDataSource(dataSource);

            liquibase.afterPropertiesSet();

            assertMigrated(dataSource);
        }
    }

    @Test
    void flywayUpgradesTheTablesThatItMadeForTheEarlierRelease(@TempDir Path migrations) throws IOException {
        DataSource dataSource = inMemory();
        int version = 0;
        for (String script : List.of("lock", "fence", "lock-v1-to-v2", "fence-v1-to-v2")) {
            version++;
            Files.write(
                    migrations.resolve("V" + version + "__exclusive.sql"),
                    new ClassPathResource(Table.RESOURCES + script + "-h2.sql").getContentAsByteArray());
            Flyway.configure()
                    .dataSource(dataSource)
                    .locations("filesystem:" + migrations)
                    .load()
                    .migrate();
        }

        assertMigrated(dataSource);
    }

    // Applications' changelogs read them from the jar, and Liquibase refuses a changed checksum.
    @Test
    void theScriptsOfFormatOneNeverChange() throws IOException {
        ByteArrayOutputStream scripts = new ByteArrayOutputStream();
        for (String table : List.of("lock", "fence", "history")) {
            for (String dialect : List.of("postgresql", "mysql", "h2")) {
                scripts.write(new ClassPathResource(Table.RESOURCES + table + "-" + dialect + ".sql")
                        .getContentAsByteArray());
            }
        }

        assertThat(DigestUtils.md5DigestAsHex(scripts.toByteArray())).isEqualTo("ba509cba0ce0fb395fb27d4531d7da18");
    }

    private static void assertMigrated(DataSource dataSource) {
        held(
                JdbcLockProvider.builder(dataSource)
                        .initializeSchema(SchemaInitialization.NEVER)
                        .timeLimit(TestDatabase.AMPLE_LIMIT)
                        .build(),
                "job");
        assertThat(JdbcFence.builder(new JdbcTransactionManager(dataSource))
                        .initializeSchema(SchemaInitialization.NEVER)
                        .timeLimit(TestDatabase.AMPLE_LIMIT)
                        .build()
                        .raise("job", 1))
                .isPresent();
    }

    @Test
    void theScriptsAreKeptAheadOfTime() {
        RuntimeHints hints = new RuntimeHints();

        AotServices.factories().load(RuntimeHintsRegistrar.class).stream()
                .filter(SchemaHints.class::isInstance)
                .forEach(registrar -> registrar.registerHints(hints, null));

        assertThat(RuntimeHintsPredicates.resource().forResource(Table.RESOURCES + "fence-v2-mysql.sql"))
                .accepts(hints);
    }
}
