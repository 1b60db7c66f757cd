package io.exclusiveschedule.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.RunListener;
import io.exclusiveschedule.spring.EnableExclusiveSchedule;
import io.exclusiveschedule.spring.ExclusiveScheduler;
import io.exclusiveschedule.test.server.SqlServer.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.scheduling.support.CronTrigger;

/** Many jobs share one tick, and take the connections that the claims of the others need. */
class BusyMidnightTest {

    private static final List<String> JOBS =
            IntStream.range(0, 500).mapToObj(i -> "job-" + i).toList();

    private final List<String> ran = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Boolean> aClaimHasStarved = new CompletableFuture<>();

    @EnableScheduling
    @EnableExclusiveSchedule
    static class Application {}

    @Test
    void promise2_fiveHundredJobsOnAHundredThreadsAndTenConnectionsEachRunOnce() {
        try (TestDatabase database = new TestDatabase(Kind.POSTGRESQL)) {
            HikariDataSource pool = database.pool(settings -> settings.setMaximumPoolSize(10));
            JdbcLockProvider provider = database.impatient(pool);
            ZonedDateTime tick = ZonedDateTime.now(ZoneOffset.UTC).withNano(0).plusSeconds(3);
            CronTrigger nightly =
                    new CronTrigger(tick.format(DateTimeFormatter.ofPattern("s m H * * *")), ZoneOffset.UTC);
            ThreadPoolTaskScheduler threads = new ThreadPoolTaskScheduler();
            threads.setPoolSize(100);
            // However long start-up takes, each job is scheduled before the tick.
            threads.setClock(Clock.fixed(tick.toInstant().minusSeconds(3), ZoneOffset.UTC));

            new ApplicationContextRunner()
                    .withBean(Application.class)
                    .withBean(LockProvider.class, () -> provider)
                    .withBean("taskScheduler", ThreadPoolTaskScheduler.class, () -> threads)
                    .withBean(RunListener.class, () -> this::noteStarvedClaim)
                    .run(context -> {
                        ExclusiveScheduler scheduler = context.getBean(ExclusiveScheduler.class);
                        JOBS.forEach(job -> scheduler.schedule(LockSpec.named(job), nightly, () -> work(job, pool)));
                        try {
                            await().atMost(Duration.ofMinutes(2)).until(() -> ran.size() >= JOBS.size());
                        } finally {
                            aClaimHasStarved.complete(false);
                        }
                    });

            assertThat(aClaimHasStarved).isCompletedWithValue(true);
            assertThat(ran).containsExactlyInAnyOrderElementsOf(JOBS);
        }
    }

    private void noteStarvedClaim(RunEvent event) {
        if (event instanceof RunEvent.StoreFailed failed && failed.step() == RunEvent.Step.ACQUIRE) {
            aClaimHasStarved.complete(true);
        }
    }

    private void work(String job, HikariDataSource pool) {
        try (Connection unused = pool.getConnection()) {
            aClaimHasStarved.join();
            ran.add(job);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
