package io.exclusiveschedule.fences;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.ExclusiveScheduleAutoConfiguration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.annotation.Transactional;

/** What start-up says of receipts. */
@ExtendWith(OutputCaptureExtension.class)
class GuardingLineTest {

    @EnableAsync(proxyTargetClass = true)
    static class AsyncJobs {
        @Scheduled(cron = Jobs.NIGHTLY)
        @ExclusiveSchedule(name = "async-void", fenced = true)
        @Async
        @Transactional
        public void returnsNothing() {}

        @Scheduled(cron = Jobs.NIGHTLY)
        @ExclusiveSchedule(name = "async-future", fenced = true)
        @Async
        @Transactional
        public CompletableFuture<Void> returnsAFuture() {
            return CompletableFuture.completedFuture(null);
        }
    }

    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(ExclusiveScheduleAutoConfiguration.class))
            .withUserConfiguration(FencedSchedule.Application.class, SqlApplication.class)
            .withPropertyValues(
                    "database=H2",
                    "exclusive-schedule.backend=memory",
                    "exclusive-schedule.jdbc.initialize-schema=always");

    @Test
    void itNamesTheJobsThatAreExactlyOnce(CapturedOutput log) {
        application.run(context -> assertThat(log)
                .contains("; exactly once: [owing, owing-keys, plain, plain-keys, retried, retried-keys, retryable]"));
    }

    @Test
    void anAsyncJobIsAmongThemUnlessItReturnsAFutureWhichCouldFailAfterTheCommit(CapturedOutput log) {
        application
                .withUserConfiguration(AsyncJobs.class)
                .run(context -> assertThat(log)
                        .contains("Guarding [async-future, async-void,", "; exactly once: [async-void, owing,"));
    }
}
