package io.exclusiveschedule.redisson;

import static io.exclusiveschedule.redis.testing.Requests.hold;
import static io.exclusiveschedule.redis.testing.Requests.newJob;
import static io.exclusiveschedule.redis.testing.Requests.release;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.redis.RedisLockProvider;
import io.exclusiveschedule.redis.testing.Applications;
import io.exclusiveschedule.redis.testing.SlimClassPath;
import io.exclusiveschedule.redis.testing.Target;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.redisson.api.RedissonClient;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;

/** With redisson-spring-boot-starter, which also brings Spring Data Redis and so makes plain Redis possible. */
class RedissonLockAutoConfigurationTest {

    private final ApplicationContextRunner application = Applications.onSharedRedis();
    private final LockSpec job = newJob();

    @ParameterizedTest
    @ValueSource(strings = {"", "Redisson"})
    void locksThroughTheStartersClient(String backend) {
        application.withPropertyValues("exclusive-schedule.backend=" + backend).run(context -> {
            hold(context.getBean("exclusiveScheduleLockProvider", RedissonLockProvider.class), job);
            assertThat(context.getBean(RedissonClient.class).getLock(job.name()).isLocked())
                    .isTrue();
        });
    }

    @Test
    void plainRedisCanStillBeChosenAndWorksOnTheStartersConnectionFactory() {
        application.withPropertyValues("exclusive-schedule.backend=redis").run(context -> {
            RedisLockProvider provider = context.getBean(RedisLockProvider.class);
            Target.single().command("SCRIPT", "FLUSH");
            LockRequest lease = hold(provider, job);
            assertThat(provider.renew(List.of(lease))).containsExactly(Renewal.RENEWED);
            assertThat(provider.read(List.of(job.name())).records()).containsOnlyKeys(job.name());
            assertThat(release(provider, lease, Outcome.SUCCEEDED)).isTrue();
        });
    }

    @Test
    void standsBackWithoutAClient() {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(RedissonLockAutoConfiguration.class))
                .run(context -> assertThat(context).doesNotHaveBean(LockProvider.class));
    }

    @Test
    void anApplicationWithoutRedissonIsRefusedWithTheCure() throws Exception {
        assertThat(SlimClassPath.without("redisson-.*", WithoutRedisson.class, ""))
                .contains("The redisson backend made no LockProvider", "RedissonClient", "add Redisson's starter");
    }

    public static final class WithoutRedisson implements UnaryOperator<String> {
        @Override
        public String apply(String unused) {
            StringBuilder failure = new StringBuilder();
            Applications.withoutAStore(Archive.class).run(context -> failure.append(context.getStartupFailure()));
            return failure.toString();
        }
    }

    @Test
    void promise1_anAnnotatedJobAndAHandWrittenLockExcludeEachOther() {
        Applications.onSharedRedis(Archive.class).run(context -> {
            Archive archive = context.getBean(Archive.class);
            Lock lock = context.getBean(RedissonClient.class).getLock("archive");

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

    static class Archive {
        @ExclusiveSchedule(name = "archive")
        Optional<Boolean> run(BooleanSupplier work) {
            return Optional.of(work.getAsBoolean());
        }
    }

    static class OwnBean {
        @Bean
        LockProvider lockProvider(RedissonClient redisson) {
            return new RedissonLockProvider(redisson);
        }
    }
}
