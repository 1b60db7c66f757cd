package io.exclusiveschedule.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.spring.ExclusiveScheduler;
import io.exclusiveschedule.test.server.MongoServer;
import io.exclusiveschedule.test.server.RedisServer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.scheduling.support.CronTrigger;

/** The main path on the other web stack and the other stores. The rest of the tests use Spring MVC and H2. */
@ExtendWith(OutputCaptureExtension.class)
class StacksTest extends BrowserTest {
    private static final String JOBS = "spring.profiles.active=jobs";

    @Test
    void onWebFlux(CapturedOutput log) {
        try (ConfigurableApplicationContext shop = Shop.start(
                Shop.EXPOSED,
                Shop.WRITES_ON,
                JOBS,
                "spring.main.web-application-type=reactive",
                "spring.webflux.base-path=/shop")) {
            assertThat(shop.getClass().getSimpleName()).contains("Reactive");
            assertThat(log).contains("The dashboard is at /shop" + Desk.ENDPOINT + "/ui,");
            walkTheMainPath(shop, "/shop");
        }
    }

    @Test
    void onRedisUnderAContextPathWithTheCsrfTokenInACookie(CapturedOutput log) {
        RedisServer redis = RedisServer.shared();
        try (ConfigurableApplicationContext shop = startOn(
                "redis",
                LettuceConnectionFactory.class,
                () -> new LettuceConnectionFactory(redis.host(), redis.port()),
                JOBS + ",spa",
                "server.servlet.context-path=/shop")) {
            assertThat(log).contains("The dashboard is at /shop" + Desk.ENDPOINT + "/ui,");
            walkTheMainPath(shop, "/shop");
        }
    }

    @Test
    void onMongoDb() {
        try (ConfigurableApplicationContext shop = startOn(
                "mongo",
                MongoClient.class,
                () -> MongoClients.create(MongoServer.shared().uri()),
                JOBS,
                "exclusive-schedule.mongo.database=shop")) {
            walkTheMainPath(shop, "");
        }
    }

    @Test
    void byDefaultItOnlyReadsAndItsEmptyStatesSayWhatToDo() {
        try (ConfigurableApplicationContext bare =
                Shop.start(Shop.EXPOSED, "exclusive-schedule.history.enabled=false")) {
            browser.signIn(Shop.address(bare, "server") + Desk.ENDPOINT + "/ui", "operator");
            browser.sees(".empty", "Put @ExclusiveSchedule on a method");
            browser.sees("#status", "Read-only");

            bare.getBean(ExclusiveScheduler.class)
                    .schedule(LockSpec.named("nightly"), new CronTrigger(Jobs.LEAP_DAY), () -> {
                        throw new IllegalStateException("Not tonight");
                    })
                    .runNow();
            browser.sees(row("nightly"), "Failing", "IllegalStateException");
            browser.click(".jobs .name", "nightly");
            browser.sees(".empty", "No history is kept", "history.enabled");
            assertThat(browser.texts("button")).isEmpty();

            bare.close();
            browser.sees("#outage", "The node does not answer");
        }
    }

    private static <T> ConfigurableApplicationContext startOn(
            String backend, Class<T> type, Supplier<T> client, String... properties) {
        ConfigurableApplicationContext shop = Shop.builder(properties)
                .properties(Shop.EXPOSED, Shop.WRITES_ON, "exclusive-schedule.backend=" + backend)
                .initializers((GenericApplicationContext context) -> context.registerBean(type, client))
                .run();
        assertThat(shop.getBean(LockProvider.class).getClass().getName()).contains(backend);
        return shop;
    }

    /** Signs in from a link, runs a job until it fails, pauses it, and looks at another's keys. */
    private static void walkTheMainPath(ConfigurableApplicationContext shop, String base) {
        browser.signIn(Shop.address(shop, "server") + base + Desk.ENDPOINT + "/ui?q=sync", "operator");
        browser.click(".jobs .name", "sync");
        browser.act("Run now", "sync");
        browser.sees(".runs tbody", "Failed", "The bank did not answer");
        browser.seesOnly(".title .badge", "Failing");
        browser.act("Pause", "sync");
        browser.sees(".callout", "paused by operator");

        browser.click(".brand", "Exclusive Schedule");
        browser.sees(row("heartbeat") + " .strip i.good", "");
        browser.click(".jobs .name", "billing");
        browser.act("Run now", "billing");
        browser.sees(".progress", "20 of 20 keys done");
    }
}
