package io.exclusiveschedule.rules;

import static io.exclusiveschedule.rules.Application.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.annotation.Scheduled;

/** The released meters, with the types and tags that users' queries name. */
class ReleasedMetersTest {

    private final MeterRegistry registry = new SimpleMeterRegistry();
    private final WatchedStore store = new WatchedStore();

    @Test
    void everyMeterKeepsItsNameTypeAndTags() {
        try (Application node = new Application()
                .withStore(store)
                .withBean("registry", MeterRegistry.class, registry)
                .withBean("jobs", Jobs.class, new Jobs())
                .start()) {
            eventually().until(() -> counted().anyMatch(meter -> meter.contains("tick.delay")));
            causeEveryEvent(node.bean(Jobs.class));
            eventually()
                    .untilAsserted(() -> assertThat(counted())
                            .contains(
                                    "TIMER exclusive.schedule.runs exclusive.job=call outcome=succeeded",
                                    "TIMER exclusive.schedule.runs exclusive.job=call outcome=failed",
                                    "TIMER exclusive.schedule.runs exclusive.job=call outcome=stopped",
                                    "TIMER exclusive.schedule.runs exclusive.job=call outcome=lost",
                                    "TIMER exclusive.schedule.runs exclusive.job=hurried outcome=timed_out",
                                    "TIMER exclusive.schedule.renewals exclusive.job=call",
                                    "TIMER exclusive.schedule.tick.delay exclusive.job=cron",
                                    "COUNTER exclusive.schedule.skips exclusive.job=call reason=paused",
                                    "COUNTER exclusive.schedule.skips exclusive.job=call reason=store_failure",
                                    "COUNTER exclusive.schedule.skips exclusive.job=hurried reason=too_soon",
                                    "COUNTER exclusive.schedule.skips exclusive.job=standby reason=condition",
                                    "COUNTER exclusive.schedule.store.failures exclusive.job=call step=acquire",
                                    "COUNTER exclusive.schedule.leases.lost exclusive.job=call"));
            assertThat(registry.getMeters())
                    .map(ReleasedMetersTest::describe)
                    .contains(
                            "COUNTER exclusive.schedule.skips exclusive.job=cron reason=tick_served",
                            "COUNTER exclusive.schedule.skips exclusive.job=cron reason=held",
                            "COUNTER exclusive.schedule.ticks.given.up exclusive.job=cron",
                            "GAUGE exclusive.schedule.last.success.age exclusive.job=cron",
                            "GAUGE exclusive.schedule.overdue exclusive.job=cron");
            assertThat(registry.find("exclusive.schedule.overdue").timeGauges())
                    .as("gauges with a unit of time")
                    .isNotEmpty();
        }
    }

    private void causeEveryEvent(Jobs jobs) {
        jobs.call(() -> {});
        assertThatIllegalStateException()
                .isThrownBy(() -> jobs.call(() -> {
                    throw new IllegalStateException();
                }));
        jobs.call(() -> untilStopped(() -> store.requestStop("call")));
        jobs.call(() -> untilStopped(() -> store.forceRelease("call")));
        jobs.hurried();
        jobs.hurried();
        jobs.standby();
        store.pause("call");
        jobs.call(() -> {});
        store.down = true;
        jobs.call(() -> {});
    }

    private static void untilStopped(Runnable cause) {
        cause.run();
        while (!Lease.current().shouldStop()) {
            LockSupport.parkNanos(1_000_000);
        }
    }

    private Stream<String> counted() {
        return registry.getMeters().stream()
                .filter(meter -> meter.measure().iterator().next().getValue() > 0)
                .map(ReleasedMetersTest::describe);
    }

    private static String describe(Meter meter) {
        Meter.Id id = meter.getId();
        return id.getType() + " " + id.getName()
                + id.getTags().stream()
                        .map(tag -> " " + tag.getKey() + "=" + tag.getValue())
                        .collect(joining());
    }

    static class Jobs {

        @Scheduled(cron = "* * * * * *", zone = "UTC")
        @ExclusiveSchedule(name = "cron", rerunAbandoned = true)
        void cron() {}

        @ExclusiveSchedule(name = "call", lockAtMostFor = "3s")
        void call(Runnable work) {
            work.run();
        }

        @ExclusiveSchedule(name = "hurried", maxRunTime = "20ms", lockAtLeastFor = "1h")
        void hurried() {
            untilStopped(() -> {});
        }

        @ExclusiveSchedule(name = "standby", condition = "false")
        void standby() {}
    }
}
