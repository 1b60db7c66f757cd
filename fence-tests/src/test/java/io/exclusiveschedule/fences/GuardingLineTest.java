package io.exclusiveschedule.fences;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.spring.ExclusiveScheduleAutoConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** What start-up says of receipts. */
@ExtendWith(OutputCaptureExtension.class)
class GuardingLineTest {

    @Test
    void itNamesTheJobsThatAreExactlyOnce(CapturedOutput log) {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(ExclusiveScheduleAutoConfiguration.class))
                .withUserConfiguration(FencedSchedule.Application.class, SqlApplication.class)
                .withPropertyValues(
                        "database=H2",
                        "exclusive-schedule.backend=memory",
                        "exclusive-schedule.jdbc.initialize-schema=always")
                .run(
                        context -> assertThat(log)
                                .contains(
                                        "; exactly once: [owing, owing-keys, plain, plain-keys, retried, retried-keys, retryable]"));
    }
}
