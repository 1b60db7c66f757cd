package io.exclusiveschedule.rules;

import static io.exclusiveschedule.rules.Application.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.jdbc.JdbcLockProvider;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.test.server.RedisServer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;

/** Each released property is still read: it has its effect, or for a time limit, a bad value is refused by name. */
class ReleasedPropertiesTest {

    private final WatchedStore store = new WatchedStore();
    private final DataSource database =
            new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");

    @Test
    void theDefaultsAndTheRunnersSettingsApply() {
        try (Application node = application()
                .withStore(store)
                .withBean("registry", MeterRegistry.class, new SimpleMeterRegistry())
                .withSettings(
                        "defaults.lock-at-most-for=3s",
                        "defaults.lock-at-least-for=2ms",
                        "defaults.max-run-time=1h30m",
                        "defaults.condition=#p0 != 'idle'",
                        "max-clock-skew=7m",
                        "interrupt-on-loss=false",
                        "metrics.refresh-interval=100ms")
                .start()) {
            Jobs jobs = node.bean(Jobs.class);
            assertThat(jobs.call("idle", () -> "ran")).isNull();
            assertThat(jobs.call("acme", this::loseTheLease)).isEqualTo("interrupted: false");
            LockRequest request = store.requests.get(0);
            assertThat(request.spec().lockAtMostFor()).hasSeconds(3);
            assertThat(request.spec().lockAtLeastFor()).hasMillis(2);
            assertThat(request.spec().maxRunTime()).contains(Duration.ofMinutes(90));
            assertThat(runsATickAhead(node, Duration.ofMinutes(8))).isFalse();
            assertThat(runsATickAhead(node, Duration.ofMinutes(6))).isTrue();
            // At the default interval this many would take minutes.
            eventually().until(() -> store.reads.get() > 15);
        }
    }

    @Test
    void theJdbcPropertiesChooseTheTableAndTheFencesDatabase() {
        try (Application node = onJdbc().withBean("fenced", Fenced.class, new Fenced())
                .withBean("first", JdbcTransactionManager.class, new JdbcTransactionManager(database))
                .withBean("second", JdbcTransactionManager.class, new JdbcTransactionManager(database))
                .withSettings(
                        "jdbc.table=my_locks", "jdbc.initialize-schema=always", "fence.transaction-manager=second")
                .start()) {
            assertThat(node.bean(LockProvider.class)).isInstanceOf(JdbcLockProvider.class);
            node.bean(Fenced.class).post();
            JdbcTemplate sql = new JdbcTemplate(database);
            assertThat(sql.queryForList("SELECT name FROM my_locks", String.class))
                    .contains("ledger");
            assertThat(sql.queryForList("SELECT name FROM exclusive_fence", String.class))
                    .contains("ledger");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "redis, RedisLockProvider",
        "redis-registry, RedisRegistryLockProvider",
        "redisson, RedissonLockProvider"
    })
    void theRedisPropertiesChooseTheBackendAndItsKeys(String backend, String provider) {
        RedisServer redis = RedisServer.shared();
        try (Application node = onRedis(backend)
                .withSettings("redis.key-prefix=" + backend, "redis.idle-expiry=2h", "redis.registry-key=my-registry")
                .start()) {
            assertThat(node.bean(LockProvider.class).getClass().getSimpleName()).isEqualTo(provider);
            String registryLocks =
                    node.bean(Jobs.class).call("acme", () -> redis.command("EXISTS", "my-registry:report-acme"));
            assertThat(registryLocks).isEqualTo(backend.equals("redis-registry") ? "1" : "0");
            assertThat(Long.parseLong(redis.command("TTL", backend + ":{locks}:record:report-acme")))
                    .isBetween(7_000L, 7_300L);
        }
    }

    @Test
    void theMemoryBackendIsThereWhenChosen() {
        try (Application node = application().withSettings("backend=memory").start()) {
            assertThat(node.bean(Jobs.class).call("acme", () -> Lease.current().name()))
                    .isEqualTo("report-acme");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "shutdown-timeout=soon, exclusive-schedule.shutdown-timeout",
        "jdbc.time-limit=soon, exclusive-schedule.jdbc.time-limit",
        "redis.time-limit=soon, exclusive-schedule.redis.time-limit",
        "jdbc.initialize-schema=never, exclusive_lock"
    })
    void aValueThatCannotWorkStopsStartUp(String setting, String named) {
        Application node = setting.startsWith("redis") ? onRedis("redis") : onJdbc();
        assertThatThrownBy(node.withSettings(setting)::start).hasStackTraceContaining(named);
    }

    private static boolean runsATickAhead(Application node, Duration lead) {
        Firing early = Firing.cron(Instant.now().plus(lead));
        return node.bean(ExclusiveRunner.class)
                .call(LockSpec.named("early-" + lead), early, () -> true)
                .ran();
    }

    private String loseTheLease() {
        store.forceRelease("report-acme");
        while (Lease.current().isHeld()) {
            LockSupport.parkNanos(1_000_000);
        }
        // An interrupt would follow the flag at once.
        LockSupport.parkNanos(100_000_000);
        return "interrupted: " + Thread.interrupted();
    }

    private static Application application() {
        return new Application().withBean("jobs", Jobs.class, new Jobs());
    }

    private Application onJdbc() {
        return application().withBean("dataSource", DataSource.class, database).withSettings("backend=jdbc");
    }

    private static Application onRedis(String backend) {
        RedisServer redis = RedisServer.shared();
        return application().withSettings("backend=" + backend).withBeans(beans -> {
            if (backend.equals("redisson")) {
                Config config = new Config().setNettyThreads(2).setThreads(2);
                config.useSingleServer()
                        .setAddress("redis://" + redis.address())
                        .setConnectionMinimumIdleSize(1);
                beans.registerBean(
                        RedissonClient.class,
                        () -> Redisson.create(config),
                        bean -> bean.setDestroyMethodName("shutdown"));
            } else {
                beans.registerBean(
                        LettuceConnectionFactory.class, () -> new LettuceConnectionFactory(redis.host(), redis.port()));
            }
        });
    }

    static class Jobs {

        @ExclusiveSchedule(name = "report-#{#p0}")
        String call(String tenant, Supplier<String> work) {
            return work.get();
        }

        /** Only a job with a fixed name has gauges to refresh. */
        @ExclusiveSchedule(name = "gauged")
        void gauged(String tenant) {}
    }

    static class Fenced {

        @ExclusiveSchedule(name = "ledger", fenced = true)
        void post() {}
    }
}
