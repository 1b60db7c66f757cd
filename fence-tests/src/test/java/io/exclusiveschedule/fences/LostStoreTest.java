package io.exclusiveschedule.fences;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.jdbc.JdbcLockAutoConfiguration;
import io.exclusiveschedule.mongo.MongoFenceAutoConfiguration;
import io.exclusiveschedule.redis.RedisLockAutoConfiguration;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.ExclusiveScheduleAutoConfiguration;
import io.exclusiveschedule.test.server.RedisServer;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;

/** Real time, with the lock in a real store that loses its records while a job is behind. */
class LostStoreTest {

    @EnableScheduling
    @EnableTransactionManagement(proxyTargetClass = true)
    static class Billing {

        static final String EVERY_SECOND = "* * * * * *";

        @Autowired
        private Books books;

        @Autowired
        private Script script;

        @Scheduled(cron = EVERY_SECOND)
        @ExclusiveSchedule(name = "${run}", fenced = true, everyTick = true, catchUpWithin = "1h", lockAtMostFor = "3s")
        @Transactional
        public void bill() throws Exception {
            book("whole");
        }

        @Scheduled(cron = EVERY_SECOND)
        @ExclusiveSchedule(
                name = "${run}-keys",
                forEach = "{'a', 'b'}",
                fenced = true,
                everyTick = true,
                catchUpWithin = "1h",
                lockAtMostFor = "3s")
        @Transactional
        public void bill(String key) throws Exception {
            book(key);
        }

        private void book(String key) throws Exception {
            books.add(key + " " + Lease.current().tick().orElseThrow().getEpochSecond());
            script.play();
        }
    }

    @Import(MongoApplication.class)
    @ImportAutoConfiguration(MongoFenceAutoConfiguration.class)
    static class FencedMongo {}

    private final Script script = new Script();
    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(ExclusiveScheduleAutoConfiguration.class))
            .withBean(Script.class, () -> script)
            .withUserConfiguration(Billing.class)
            .withPropertyValues(
                    "run=" + UUID.randomUUID(),
                    "database=POSTGRESQL",
                    "exclusive-schedule.jdbc.initialize-schema=always");

    @ParameterizedTest
    @ValueSource(classes = {SqlApplication.class, FencedMongo.class})
    void promise8_aRedisThatComesBackEmptyCostsNoTickAndRepeatsNone(Class<?> database) {
        RedisServer redis = RedisServer.shared();
        application
                .withUserConfiguration(database)
                .withConfiguration(
                        AutoConfigurations.of(DataRedisAutoConfiguration.class, RedisLockAutoConfiguration.class))
                .withPropertyValues("exclusive-schedule.backend=redis")
                .withPropertyValues("spring.data.redis.host=" + redis.host(), "spring.data.redis.port=" + redis.port())
                .run(context -> billThrough(() -> redis.command("FLUSHALL"), context.getBean(Books.class)));
    }

    @Test
    void promise8_norDoesALockTableThatIsEmptied() {
        application
                .withUserConfiguration(SqlApplication.class)
                .withConfiguration(AutoConfigurations.of(JdbcLockAutoConfiguration.class))
                .withPropertyValues("exclusive-schedule.backend=jdbc")
                .run(context -> billThrough(
                        () -> new JdbcTemplate(context.getBean(DataSource.class)).update("DELETE FROM exclusive_lock"),
                        context.getBean(Books.class)));
    }

    private void billThrough(Runnable loss, Books books) {
        books.clear();
        awaitBilled(books, 0);

        // Fails until two more ticks have come, which only the receipts then know to be owed.
        script.otherwise(FencedSchedule::fail);
        long behind = Instant.now().getEpochSecond() + 3;
        await().until(() -> Instant.now().getEpochSecond() >= behind);
        loss.run();
        script.otherwise(FencedSchedule::failAfterCommit);
        awaitBilled(books, behind - 2);
        script.otherwise(() -> {});

        assertThat(awaitBilled(books, behind + 1).values())
                .allSatisfy(ticks -> assertThat(ticks)
                        .isEqualTo(LongStream.range(ticks.get(0), ticks.get(0) + ticks.size())
                                .boxed()
                                .toList()));
    }

    /** The seconds that the job and each key have booked, once all have come this far. */
    private static Map<String, List<Long>> awaitBilled(Books books, long second) {
        return await().atMost(Duration.ofMinutes(1))
                .until(
                        () -> books.entries().stream()
                                .map(entry -> entry.split(" ", -1))
                                .collect(Collectors.groupingBy(
                                        entry -> entry[0],
                                        Collectors.mapping(entry -> Long.valueOf(entry[1]), Collectors.toList()))),
                        billed -> billed.size() == 3
                                && billed.values().stream().allMatch(ticks -> Collections.max(ticks) >= second));
    }
}
