package io.exclusiveschedule.spring;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.annotation.Scheduled;

/** Which unused records are removed. */
class SweepingTest extends ClusterTest {

    private static final LockSpec REPORT = LockSpec.named("report-#{#tenant}");
    private static final LockSpec BILLING = LockSpec.named("billing");

    static class Reports {
        @ExclusiveSchedule(name = "report-#{#tenant}")
        void report(String tenant) {}
    }

    static class Billing {
        @Scheduled(cron = "0 0 0 1 * *", zone = "UTC")
        @ExclusiveSchedule(name = "billing", forEach = "{'listed'}")
        void bill() {}
    }

    private String use(LockSpec spec, Firing firing) {
        cluster.bare.release(cluster.bare.take(spec, firing), Outcome.SUCCEEDED);
        return spec.name();
    }

    @Test
    void onlyIdleDynamicNamesThatRememberNothingAreRemoved() {
        String idle = use(REPORT.withDynamicName("report-idle"), Firing.direct());
        String ticked = use(REPORT.withDynamicName("report-ticked"), Firing.cron(second(0)));
        String barred = use(REPORT.withDynamicName("report-barred").withLockAtLeastFor(ofDays(30)), Firing.direct());
        String paused = use(REPORT.withDynamicName("report-paused"), Firing.direct());
        String others = use(LockSpec.named("report-of-another-job"), Firing.direct());
        cluster.bare.pause(paused, REPORT.job());
        cluster.pass(ofDays(8));
        String recent = use(REPORT.withDynamicName("report-recent"), Firing.direct());

        cluster.node(Reports.class);

        assertThat(cluster.store
                        .read(List.of(idle, ticked, barred, paused, others, recent))
                        .records())
                .containsOnlyKeys(ticked, barred, paused, others, recent);
    }

    @Test
    void withoutTheRightToDeleteThereIsOneWarning() {
        use(REPORT.withDynamicName("report-idle"), Firing.direct());
        cluster.pass(ofDays(8));
        CountingStore store = new CountingStore(cluster.store);
        store.before = operation -> {
            if (operation.equals("delete")) {
                throw new LockStoreException("Grant DELETE");
            }
        };
        try (CapturedLog log = new CapturedLog()) {
            cluster.prepare(Reports.class).withProvider(store).start();
            cluster.runFor(ofHours(7));

            assertThat(log.lines)
                    .filteredOn(line -> line.contains("Grant DELETE"))
                    .singleElement()
                    .asString()
                    .startsWith("WARN");
        }
    }

    @Test
    void theRecordOfAKeyThatHasLeftTheListIsRemovedAndThatOfAListedOneStays() {
        String gone = use(BILLING.withKey("gone"), Firing.cron(second(0)));
        String listed = use(BILLING.withKey("listed"), Firing.cron(second(0)));
        cluster.bare.pause(listed, "billing");
        cluster.time.set(Instant.parse("2026-01-31T23:59:59Z"));
        cluster.node(Billing.class);

        cluster.runFor(ofSeconds(1));

        await().until(() -> cluster.record(gone) == null);
        assertThat(cluster.record(listed)).isNotNull();
    }
}
