package io.exclusiveschedule.jdbc;

import static io.exclusiveschedule.jdbc.FencedApplication.fenceOn;
import static io.exclusiveschedule.jdbc.Requests.recordOf;
import static io.exclusiveschedule.jdbc.Requests.together;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.HistoryQuery;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.spring.EnableExclusiveSchedule;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.ExclusiveScheduler;
import io.exclusiveschedule.test.server.SqlServer.Kind;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

/** The released tables, with the rows that the released jars stored. The head of each dump says what is in it. */
@ParameterizedClass
@EnumSource
class UpgradeTest {
    private static final Instant STORED_TICK = Instant.parse("2026-12-30T02:00:00Z");
    private static final String NIGHTLY = "0 0 2 * * *";
    private static final Pattern MILLIS_OR_MICROS = Pattern.compile("\\b1798\\d{9}(\\d{3})?\\b");

    private final Kind kind;
    private final String dialect;
    private final TestDatabase database;
    private final DataSource pool;
    private final JdbcTemplate jdbc;

    UpgradeTest(Kind kind) {
        this.kind = kind;
        dialect = kind == Kind.MARIADB ? "mysql" : kind.name().toLowerCase(Locale.ROOT);
        database = new TestDatabase(kind);
        pool = database.pool();
        jdbc = new JdbcTemplate(pool);
    }

    @AfterEach
    void disconnect() {
        dropTables();
        database.close();
    }

    private void dropTables() {
        jdbc.execute("DROP TABLE IF EXISTS exclusive_lock, exclusive_fence, exclusive_history");
    }

    /** Restores the dump as if it had been made so much later. */
    private void restore(Duration later) throws IOException {
        dropTables();
        Stream.of("lock", "fence", "history").map(this::script).forEach(this::run);
        String dump = new ClassPathResource("format-1/stored-" + kind.name().toLowerCase(Locale.ROOT) + ".sql")
                .getContentAsString(UTF_8);
        String moved = MILLIS_OR_MICROS
                .matcher(dump)
                .replaceAll(time -> String.valueOf(
                        Long.parseLong(time.group()) + later.toMillis() * (time.group(1) == null ? 1 : 1_000)));
        run(new ByteArrayResource(moved.getBytes(UTF_8)));
    }

    private Resource script(String name) {
        return new ClassPathResource(Table.RESOURCES + name + "-" + dialect + ".sql");
    }

    private void run(Resource script) {
        new ResourceDatabasePopulator(false, false, "UTF-8", script).execute(pool);
    }

    private JdbcLockProvider provider(DataSource dataSource, SchemaInitialization initialization) {
        return database.builder(dataSource)
                .table("exclusive_lock")
                .initializeSchema(initialization)
                .build();
    }

    private List<Map<String, Object>> rowsAsTheReleaseReadsThem() {
        return jdbc.queryForList("SELECT " + Rows.COLUMNS_OF_FORMAT_1 + " FROM exclusive_lock ORDER BY name");
    }

    @Test
    void promise7_oldTablesStopStartUpUntilTheNamedScriptsHaveRunAndThenOpenWhole() throws IOException {
        restore(Duration.ZERO);
        Account account = new Account(database, kind);
        account.grant("SELECT, INSERT, UPDATE", "exclusive_lock");
        account.grant("SELECT, INSERT, UPDATE", "exclusive_fence");
        account.grant("SELECT", "exclusive_history");
        DataSource application = account.pool();
        JdbcLockProvider provider = provider(application, SchemaInitialization.NEVER);
        JdbcTransactionManager manager = new JdbcTransactionManager(application);
        Fence fence =
                fenceOn(manager).initializeSchema(SchemaInitialization.NEVER).build();

        assertThat(provider.checkSetUp()).singleElement().asString().contains("lock-v1-to-v2-" + dialect + ".sql");
        assertThat(fence.checkSetUp()).singleElement().asString().contains("fence-v1-to-v2-" + dialect + ".sql");
        run(script("lock-v1-to-v2"));
        run(script("fence-v1-to-v2"));

        assertThat(provider.checkSetUp()).isEmpty();
        assertThat(recordOf(provider, " paused:paused").lease().node()).isEqualTo("night-operator");
        assertThat(recordOf(provider, "export-Zoë😀").job()).isEqualTo("export-#{#tenant}");
        assertThat(provider.page("billing", " key:", null, 10)
                        .snapshot()
                        .records()
                        .values())
                .extracting(key -> key.lease().outcome())
                .containsExactlyInAnyOrder(Outcome.SUCCEEDED, Outcome.FAILED, null);
        assertThat(provider.asHistory().orElseThrow().read(HistoryQuery.newest("retrying", 5)))
                .flatMap(run -> run.failure().stream().toList())
                .extracting(failure -> failure.message())
                .containsExactly("The gateway is down");

        long token = recordOf(provider, "paused").lease().token();
        assertThat(fence.checkSetUp()).isEmpty();
        assertThat(fence.raise("paused", token - 1)).isEmpty();
        assertThat(fence.raise("paused", token)).isPresent();
    }

    @Test
    void aUserWhoMayNotUpgradeIsGivenTheScript() throws IOException {
        restore(Duration.ZERO);
        Account account = new Account(database, kind);
        account.grant("SELECT, INSERT, UPDATE", "exclusive_lock");

        assertThat(provider(account.pool(), SchemaInitialization.ALWAYS).checkSetUp())
                .singleElement()
                .asString()
                .contains("could not be upgraded", "have an administrator run", "lock-v1-to-v2-" + dialect + ".sql");
    }

    @Test
    void nodesThatStartTogetherUpgradeTheTablesAndChangeNoRow() throws Exception {
        // Only H2 leaves it to us to keep two upgrades apart, and about one start in twelve has them meet.
        for (int start = 0; start < (kind == Kind.H2 ? 30 : 1); start++) {
            dropTables();
            upgradeTogether();
        }
    }

    private void upgradeTogether() throws Exception {
        restore(Duration.ZERO);
        List<Map<String, Object>> before = rowsAsTheReleaseReadsThem();

        assertThat(together(4, () -> {
                    JdbcLockProvider provider = provider(database.pool(), SchemaInitialization.ALWAYS);
                    Fence fence = fenceOn(new JdbcTransactionManager(pool)).build();
                    // Unlike the check at start-up, these pass over no failure but H2's refusal of a new session.
                    return await().pollDelay(Duration.ZERO)
                            .atMost(TestDatabase.AMPLE_LIMIT)
                            .ignoreExceptionsMatching(
                                    e -> String.valueOf(e.getMessage()).contains("exclusive mode"))
                            .until(
                                    () -> recordOf(provider, "paused").paused()
                                            && fence.raise("paused", 1).isEmpty(),
                                    answer -> true);
                }))
                .containsOnly(true);

        assertThat(rowsAsTheReleaseReadsThem()).usingRecursiveComparison().isEqualTo(before);
    }

    @Test
    void anApplicationTakesUpWhatTheReleaseLeftUndone() throws IOException {
        // Tonight's ticks would replace the stored ones.
        await().atMost(Duration.ofMinutes(5)).pollDelay(Duration.ZERO).until(() -> {
            LocalTime now = LocalTime.now(ZoneOffset.UTC);
            return now.isBefore(LocalTime.of(1, 59)) || now.isAfter(LocalTime.of(2, 2));
        });
        Duration later = Duration.ofDays(
                Math.floorDiv(Duration.between(STORED_TICK, Instant.now()).toSeconds(), 86_400));
        Instant tick = STORED_TICK.plus(later);
        restore(later);
        JdbcLockProvider provider = provider(pool, SchemaInitialization.ALWAYS);
        LockRecord failed = recordOf(provider, "retrying");
        Jobs jobs;

        try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
            context.registerBean(LockProvider.class, () -> provider);
            context.registerBean("jobs", Jobs.class);
            context.refresh();
            jobs = context.getBean(Jobs.class);
            await().atMost(TestDatabase.AMPLE_LIMIT)
                    .untilAsserted(() -> assertThat(List.of("retrying", "abandoned", "billing", "catching-up"))
                            .allSatisfy(name -> assertThat(recordOf(provider, name))
                                    .matches(record -> record.lease().outcome() == Outcome.SUCCEEDED)
                                    .matches(
                                            record -> record.lease().startedAt().isAfter(tick.plusSeconds(60)))));
            assertThat(context.getBean(ExclusiveScheduler.class)
                            .job("paused")
                            .status()
                            .isPaused())
                    .isTrue();
            assertThat(recordOf(provider, "paused").state()).contains("night-operator");
        }

        assertThat(jobs.runs())
                .containsExactlyInAnyOrder(
                        "retrying " + tick,
                        "abandoned " + tick,
                        "a key " + tick,
                        "a key " + tick,
                        "a key " + tick,
                        "catching-up " + tick.plusSeconds(60));
        assertThat(recordOf(provider, "retrying").schedule().attempt()).isEqualTo(2);
        assertThat(recordOf(provider, "retrying").lease().token())
                .isGreaterThan(failed.lease().token());
    }

    /** The jobs of the dump, with delays and windows that suit any time of day. */
    @EnableScheduling
    @EnableExclusiveSchedule
    static class Jobs {
        private final List<String> runs = new CopyOnWriteArrayList<>();

        public List<String> runs() {
            return runs;
        }

        public List<String> tenants() {
            return List.of("acme", "globex", "initech", "umbrella");
        }

        @Scheduled(cron = NIGHTLY, zone = "UTC")
        @ExclusiveSchedule(name = "paused")
        void paused() {
            ran("paused");
        }

        @Scheduled(cron = NIGHTLY, zone = "UTC")
        @ExclusiveSchedule(name = "retrying", retryAfter = "1s, 2h")
        void retrying() {
            ran("retrying");
        }

        @Scheduled(cron = NIGHTLY, zone = "UTC")
        @ExclusiveSchedule(name = "abandoned", rerunAbandoned = true)
        void abandoned() {
            ran("abandoned");
        }

        @Scheduled(cron = NIGHTLY, zone = "UTC")
        @ExclusiveSchedule(name = "billing", forEach = "@jobs.tenants()", rerunAbandoned = true, retryAfter = "1s")
        void bill(String tenant) {
            ran("a key");
        }

        @Scheduled(cron = "0 0,1 2 * * *", zone = "UTC")
        @ExclusiveSchedule(name = "catching-up", catchUpWithin = "2d")
        void catchUp() {
            ran("catching-up");
        }

        private void ran(String job) {
            runs.add(job + " " + Lease.current().tick().orElseThrow());
        }
    }
}
