package io.exclusiveschedule.redis;

import static io.exclusiveschedule.redis.testing.Requests.hold;
import static io.exclusiveschedule.redis.testing.Requests.newJob;
import static io.exclusiveschedule.redis.testing.Requests.recordKey;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.redis.testing.Applications;
import io.exclusiveschedule.redis.testing.Target;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.beans.factory.aot.AotServices;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.connection.RedisConnectionFactory;

class RedisLockAutoConfigurationTest {

    private final ApplicationContextRunner application = Applications.onSharedRedis();
    private final LockSpec job = newJob();

    @ParameterizedTest
    @ValueSource(strings = {"", "redis", " REDIS "})
    void locksThroughBootsConnectionFactory(String backend) {
        application
                .withSystemProperties("exclusive-schedule.backend=" + backend)
                .run(context -> {
                    hold(context.getBean("exclusiveScheduleLockProvider", RedisLockProvider.class), job);
                    assertThat(Target.single().command("EXISTS", recordKey(job.name())))
                            .isEqualTo("1");
                });
    }

    @Test
    void standsBackForAnotherBackend() {
        application
                .withPropertyValues("exclusive-schedule.backend=jdbc")
                .run(context -> assertThat(context).doesNotHaveBean(LockProvider.class));
    }

    @Test
    void standsBackWithoutAConnectionFactory() {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(RedisLockAutoConfiguration.class))
                .run(context -> assertThat(context).doesNotHaveBean(LockProvider.class));
    }

    @Test
    void theApplicationsOwnBeanWins() {
        Applications.onSharedRedis(OwnBean.class).run(context -> {
            assertThat(context).getBeanNames(LockProvider.class).containsExactly("lockProvider");
            assertThat(context.getBean(LockProvider.class).toString()).contains("billing:{locks}");
        });
    }

    @Test
    void takesItsProperties() {
        application
                .withPropertyValues(
                        "exclusive-schedule.redis.key-prefix=billing:", "exclusive-schedule.redis.idle-expiry=90d")
                .run(context -> {
                    hold(context.getBean(LockProvider.class), job.withDynamicName(job.name() + "-a"));
                    String seconds = Target.single().command("TTL", "billing:{locks}:record:" + job.name() + "-a");
                    assertThat(Duration.ofSeconds(Long.parseLong(seconds)).toDays())
                            .isEqualTo(90);
                });
    }

    @ParameterizedTest
    @CsvSource({"key-prefix,''", "key-prefix,a{}b", "time-limit,0s", "time-limit,-1s", "idle-expiry,400d"})
    void promise7_aBadValueStopsStartUpWithTheCure(String property, String value) {
        application
                .withPropertyValues("exclusive-schedule.redis." + property + "=" + value)
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContainingAll("exclusive-schedule.redis." + property, ": use "));
    }

    @Test
    void theScriptsAreHintedForAheadOfTimeProcessing() {
        RuntimeHints hints = new RuntimeHints();
        AotServices.factories().load(RuntimeHintsRegistrar.class).stream()
                .filter(ScriptHints.class::isInstance)
                .forEach(registrar -> registrar.registerHints(hints, getClass().getClassLoader()));

        assertThat(RuntimeHintsPredicates.resource().forResource("io/exclusiveschedule/redis/support/common.lua"))
                .accepts(hints);
    }

    static class OwnBean {
        @Bean
        LockProvider lockProvider(RedisConnectionFactory connectionFactory) {
            return new RedisLockProvider(
                    connectionFactory, RedisLockSettings.defaults().withKeyPrefix("billing"));
        }
    }
}
