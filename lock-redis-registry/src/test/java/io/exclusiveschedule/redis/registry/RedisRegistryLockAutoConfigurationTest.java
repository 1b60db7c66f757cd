package io.exclusiveschedule.redis.registry;

import static io.exclusiveschedule.redis.testing.Requests.hold;
import static io.exclusiveschedule.redis.testing.Requests.newJob;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.redis.RedisLockProvider;
import io.exclusiveschedule.redis.testing.Applications;
import io.exclusiveschedule.redis.testing.Target;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.integration.redis.util.RedisLockRegistry;

class RedisRegistryLockAutoConfigurationTest {

    private final ApplicationContextRunner application = Applications.onSharedRedis();
    private final LockSpec job = newJob();

    @ParameterizedTest
    @ValueSource(strings = {"", "redis-registry", " Redis_Registry "})
    void outranksPlainRedis(String backend) {
        application
                .withSystemProperties("exclusive-schedule.backend=" + backend)
                .run(context -> {
                    hold(context.getBean("exclusiveScheduleLockProvider", RedisRegistryLockProvider.class), job);
                    assertThat(Target.single().command("EXISTS", "exclusive-schedule:registry:" + job.name()))
                            .isEqualTo("1");
                });
    }

    @Test
    void plainRedisCanStillBeChosen() {
        application
                .withPropertyValues("exclusive-schedule.backend=redis")
                .run(context -> assertThat(context).getBean(LockProvider.class).isInstanceOf(RedisLockProvider.class));
    }

    @Test
    void takesTheKeyOfTheApplicationsRegistry() {
        Applications.onSharedRedis(OwnRegistry.class)
                .withPropertyValues("exclusive-schedule.redis.registry-key=billing-locks")
                .run(context -> hold(context.getBean(LockProvider.class), job));

        assertThat(Target.single().command("EXISTS", "billing-locks:" + job.name()))
                .isEqualTo("1");
    }

    @Test
    void stopsIfTheApplicationHasARegistryButGivesNoKey() {
        Applications.onSharedRedis(OwnRegistry.class)
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContainingAll("\"ownRegistry\"", "exclusive-schedule.redis.registry-key"));
    }

    @Test
    void promise7_aBlankKeyStopsStartUp() {
        application
                .withPropertyValues("exclusive-schedule.redis.registry-key=")
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContainingAll("exclusive-schedule.redis.registry-key", "blank"));
    }

    @Test
    void promise1_anAnnotatedJobAndAHandWrittenLockExcludeEachOther() {
        Applications.onSharedRedis(Archive.class, OwnRegistry.class)
                .withPropertyValues("exclusive-schedule.redis.registry-key=billing-locks")
                .run(context -> {
                    Archive archive = context.getBean(Archive.class);
                    Lock lock = context.getBean(RedisLockRegistry.class).obtain("archive");

                    assertThat(archive.run(lock::tryLock)).contains(false);
                    assertThat(lock.tryLock()).isTrue();
                    assertThat(archive.run(() -> true)).isEmpty();
                    lock.unlock();
                });
    }

    @Test
    void theApplicationsOwnBeanWins() {
        Applications.onSharedRedis(OwnBean.class)
                .run(context ->
                        assertThat(context).getBeanNames(LockProvider.class).containsExactly("lockProvider"));
    }

    static class OwnRegistry {
        @Bean
        RedisLockRegistry ownRegistry(RedisConnectionFactory connectionFactory) {
            return new RedisLockRegistry(connectionFactory, "billing-locks");
        }
    }

    static class Archive {
        @ExclusiveSchedule(name = "archive")
        Optional<Boolean> run(BooleanSupplier work) {
            return Optional.of(work.getAsBoolean());
        }
    }

    static class OwnBean {
        @Bean
        LockProvider lockProvider(RedisConnectionFactory connectionFactory) {
            return new RedisRegistryLockProvider(connectionFactory, "billing-locks");
        }
    }
}
