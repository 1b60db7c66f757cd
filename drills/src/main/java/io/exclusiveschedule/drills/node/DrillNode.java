package io.exclusiveschedule.drills.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.drills.history.Event.Kind;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * One node. It writes its events to standard output, takes each line of standard input as its clock's skew in
 * milliseconds, and ends when that input does, so that it cannot outlive its driver.
 */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration
@EnableScheduling
@Import(StoreClients.class)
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
            context.getBeanFactory().addBeanPostProcessor(new Instrumentation(tap, sabotage(context.getEnvironment())));
        });
        ConfigurableApplicationContext context = application.run(args);
        SkewedClock clock = context.getBean(DrillNode.class).clock;
        new Thread(() -> obeyDriver(clock), "driver").start();
        tap.awaitFirstAnswer();
        log.write(Kind.UP, "", 0);
    }

    private static void obeyDriver(SkewedClock clock) {
        new BufferedReader(new InputStreamReader(System.in, UTF_8))
                .lines()
                .forEach(line -> clock.skewBy(Duration.ofMillis(Long.parseLong(line))));
        Runtime.getRuntime().halt(1);
    }

    private static List<Sabotage> sabotage(Environment environment) {
        return List.of(environment.getProperty("drill.sabotage", Sabotage[].class, new Sabotage[0]));
    }

    @Bean
    ThreadPoolTaskScheduler taskScheduler() {
        ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();
        scheduler.setPoolSize(7);
        scheduler.setClock(clock.withZone(ZoneOffset.UTC));
        return scheduler;
    }

    @Bean
    Jobs jobs(NodeLog log, DataSource dataSource, JdbcTransactionManager transactions) {
        return new Jobs(log, new JdbcTemplate(dataSource), new TransactionTemplate(transactions));
    }

    private record Instrumentation(StoreTap tap, List<Sabotage> sabotage) implements BeanPostProcessor {
        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            if (!(bean instanceof LockProvider || (bean instanceof Fence && sabotage.contains(Sabotage.FENCE)))) {
                return bean;
            }
            ProxyFactory proxy = new ProxyFactory(bean);
            if (bean instanceof LockProvider) {
                proxy.addAdvice(tap);
            }
            sabotage.forEach(proxy::addAdvice);
            return proxy.getProxy();
        }
    }
}
