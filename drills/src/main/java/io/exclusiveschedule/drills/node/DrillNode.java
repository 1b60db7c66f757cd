package io.exclusiveschedule.drills.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.jdbc.JdbcFenceAutoConfiguration;
import io.exclusiveschedule.jdbc.JdbcLockAutoConfiguration;
import io.exclusiveschedule.mongo.MongoLockAutoConfiguration;
import io.exclusiveschedule.redis.RedisLockAutoConfiguration;
import io.exclusiveschedule.redis.registry.RedisRegistryLockAutoConfiguration;
import io.exclusiveschedule.redisson.RedissonLockAutoConfiguration;
import io.exclusiveschedule.spring.ExclusiveScheduleAutoConfiguration;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.transaction.annotation.EnableTransactionManagement;

/**
 * One node. It writes its events to standard output, takes each line of standard input as its clock's skew in
 * milliseconds or as an operator's order, and ends when that input does, so that it cannot outlive its driver.
 *
 * <p>It names its auto-configurations, since starting nodes is most of a drill's cost.
 */
@Configuration(proxyBeanMethods = false)
@ImportAutoConfiguration({
    ExclusiveScheduleAutoConfiguration.class,
    JdbcLockAutoConfiguration.class,
    JdbcFenceAutoConfiguration.class,
    MongoLockAutoConfiguration.class,
    RedisLockAutoConfiguration.class,
    RedisRegistryLockAutoConfiguration.class,
    RedissonLockAutoConfiguration.class
})
@EnableConfigurationProperties
@EnableTransactionManagement
@EnableScheduling
@EnableAsync
@Import({StoreClients.class, RunTimeSchedules.class, FencedJobs.class})
public final class DrillNode {

    private final SkewedClock clock = new SkewedClock();

    DrillNode() {}

    /** The arguments are Spring properties. */
    public static void main(String[] args) throws InterruptedException {
        System.setOut(System.err);
        NodeLog log = new NodeLog(System.getProperty("drill.node", "a"), Long.getLong("drill.clock-offset", 0));
        log.reportStalls();
        StoreTap tap = new StoreTap(log);
        SpringApplication application = new SpringApplication(DrillNode.class);
        application.addInitializers(context -> {
            context.getBeanFactory().registerSingleton("nodeLog", log);
            context.getBeanFactory().addBeanPostProcessor(new Tapping(tap, sabotage(context.getEnvironment())));
        });
        ConfigurableApplicationContext context = application.run(args);
        SkewedClock clock = context.getBean(DrillNode.class).clock;
        new Thread(() -> obeyDriver(clock, new Operator(context, log)), "driver").start();
        tap.awaitFirstAnswer();
        log.write(Kind.UP, "", 0);
    }

    private static void obeyDriver(SkewedClock clock, Operator operator) {
        new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(line -> {
            if (line.contains(" ")) {
                operator.give(line);
            } else {
                clock.skewBy(Duration.ofMillis(Long.parseLong(line)));
            }
        });
        Runtime.getRuntime().halt(1);
    }

    private static List<Sabotage> sabotage(Environment environment) {
        return List.of(environment.getProperty("drill.sabotage", Sabotage[].class, new Sabotage[0]));
    }

    @Bean
    ThreadPoolTaskScheduler taskScheduler() {
        ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();
        scheduler.setPoolSize(12);
        scheduler.setClock(clock.withZone(ZoneOffset.UTC));
        return scheduler;
    }

    @Bean
    ThreadPoolTaskExecutor taskExecutor() {
        ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
        executor.setCorePoolSize(2);
        return executor;
    }

    @Bean
    Jobs jobs(NodeLog log) {
        return new Jobs(log);
    }
}
