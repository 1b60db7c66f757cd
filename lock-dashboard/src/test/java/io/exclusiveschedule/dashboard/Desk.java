package io.exclusiveschedule.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.spring.ExclusiveScheduler;
import io.exclusiveschedule.spring.JobHandle;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.support.CronTrigger;

/** An operator's browser, signed in to the shop through a proxy. All browser tests share one. */
final class Desk implements AutoCloseable {
    static final String ENDPOINT = "/actuator/exclusiveschedules";

    final Browser browser = new Browser();
    final ConfigurableApplicationContext shop;
    final Proxy proxy;
    final Client operator;
    final String page;

    private final List<JobHandle> scheduled = new ArrayList<>();

    Desk() throws IOException {
        try {
            shop = Shop.start(
                    Shop.EXPOSED,
                    Shop.WRITES_ON,
                    "spring.profiles.active=jobs,pipeline",
                    "server.request.header.forwarded.strategy=framework",
                    "server.request.header.forwarded.use-prefix=true",
                    // Cookies ignore the port, so the login would be lost to that of any other application.
                    "server.servlet.session.cookie.name=DESK");
            proxy = new Proxy(Shop.address(shop, "server"));
            operator = new Client(Shop.address(shop, "server") + ENDPOINT, "operator");
            page = proxy.address() + ENDPOINT + "/ui";
            browser.signIn(page, "operator");
            runLeapDay("sync");
            run(Map.of("job", Shop.HOSTILE));
        } catch (IOException | RuntimeException | AssertionError failure) {
            browser.close();
            throw failure;
        }
    }

    /** The bean itself, whose fields its proxy does not have. */
    <T> T fieldsOf(Class<T> bean) {
        return bean.cast(AopProxyUtils.getSingletonTarget(shop.getBean(bean)));
    }

    void openJob(String job) {
        browser.open(addressOf(job));
        browser.sees("h1", job);
    }

    String addressOf(String job) {
        return page + "?job=" + URLEncoder.encode(job, UTF_8);
    }

    void runLeapDay(String job) {
        run(Map.of("job", job, "tick", "2024-02-29T02:00:00Z"));
    }

    private void run(Map<String, String> order) {
        assertThat(operator.post("/run", order).body()).contains("STARTED");
    }

    ExclusiveScheduler scheduler() {
        return shop.getBean(ExclusiveScheduler.class);
    }

    /** A job for the length of one test. */
    JobHandle schedule(String name, String cron, Runnable task) {
        return keep(scheduler().schedule(LockSpec.named(name), new CronTrigger(cron), task));
    }

    JobHandle schedule(String name) {
        return schedule(name, Jobs.LEAP_DAY, () -> {});
    }

    JobHandle keep(JobHandle job) {
        scheduled.add(job);
        return job;
    }

    /** Writes into the store what another node would have left there, without the wait that it would take. */
    void rewrite(String job, UnaryOperator<LockRecord> change) {
        LockProvider store = shop.getBean(LockProvider.class);
        browser.patiently(() -> {
            LockRecord record = store.read(List.of(job)).records().get(job);
            assertThat(store.replace(record, change.apply(record == null ? LockRecord.blank(job, job) : record)))
                    .isTrue();
        });
    }

    void tidy() {
        proxy.heal();
        shop.getBean(Shop.class).storeDown.set(false);
        scheduled.forEach(JobHandle::cancel);
        scheduled.clear();
    }

    @Override
    public void close() {
        try (shop;
                proxy) {
            browser.close();
        }
    }
}
