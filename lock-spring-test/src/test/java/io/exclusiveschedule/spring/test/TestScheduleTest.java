package io.exclusiveschedule.spring.test;

import static io.exclusiveschedule.Outcome.FAILED;
import static io.exclusiveschedule.Outcome.LOST;
import static io.exclusiveschedule.Outcome.SUCCEEDED;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Instant.parse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.TestLease;
import io.exclusiveschedule.Window;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.ExclusiveScheduler;
import io.exclusiveschedule.spring.internal.runtime.Stores;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.scheduling.support.CronTrigger;
import org.springframework.scheduling.support.PeriodicTrigger;
import reactor.core.publisher.Mono;

@SpringBootTest(classes = {TestScheduleTest.Application.class, TestScheduleTest.Jobs.class})
@AutoConfigureTestSchedule(start = "2026-01-01T00:00:00Z")
class TestScheduleTest {

    private static final Instant START = parse("2026-01-01T00:00:00Z");
    private static final Instant FIRST_NIGHT = parse("2026-01-01T02:00:00Z");
    private static final Set<List<String>> ORDERS = new HashSet<>();

    @Autowired
    TestSchedule schedule;

    @Autowired
    ExclusiveScheduler scheduler;

    @Autowired
    Jobs jobs;

    @Autowired
    Script script;

    @BeforeEach
    void clearScript() {
        script.clear();
    }

    @Test
    void nothingFiresUntilTimePassesAndThenAllKindsOfSchedulesDo(@Autowired Clock clock) {
        assertThat(script.calls).isEmpty();

        schedule.advance(ofDays(2));

        assertThat(schedule.runs("nightly"))
                .extracting(run -> run.tick().orElseThrow())
                .containsExactly(FIRST_NIGHT, FIRST_NIGHT.plus(ofDays(1)));
        assertThat(schedule.runs("interval"))
                .extracting(TestRun::at)
                .containsExactly(START.plus(ofHours(1)), START.plus(ofHours(21)), START.plus(ofHours(41)));
        assertThat(script.calls)
                .filteredOn(call -> call.startsWith("plain"))
                .containsExactly("plain 2026-01-01T05:00:00Z", "plain 2026-01-02T05:00:00Z");
        assertThat(clock.instant()).isEqualTo(schedule.clock().instant()).isEqualTo(START.plus(ofDays(2)));
    }

    @Test
    void aFailureIsListedAndRetriedAfterEachDelay() {
        script.failing.add("nightly");

        schedule.advanceTo(FIRST_NIGHT.plus(ofMinutes(5)));
        script.clear();
        schedule.advance(ofHours(3));

        assertThat(schedule.runs("nightly"))
                .extracting(TestRun::attempt, TestRun::outcome, TestRun::at)
                .containsExactly(
                        tuple(1, FAILED, FIRST_NIGHT),
                        tuple(2, FAILED, FIRST_NIGHT.plus(ofMinutes(1))),
                        tuple(3, SUCCEEDED, FIRST_NIGHT.plus(ofMinutes(11))));
        assertThat(schedule.runs("nightly").get(0).failure().orElseThrow()).hasMessage("nightly is broken");
    }

    @Test
    void aListOfKeysThatThrowsIsListed() {
        script.failing.add("keys");

        schedule.advanceTo(FIRST_NIGHT);

        assertThat(schedule.runs("keyed"))
                .singleElement()
                .satisfies(run -> assertThat(run.failure().orElseThrow()).hasMessageContaining("keys is broken"));
    }

    @Test
    void anOutageCostsTicksUnlessTheJobCatchesUp() {
        schedule.outage(ofDays(3));
        schedule.advance(Duration.ZERO);

        assertThat(script.calls).noneMatch(call -> call.startsWith("nightly") || call.startsWith("plain"));
        assertThat(schedule.runs("keyed"))
                .hasSize(3)
                .allMatch(run -> run.tick().equals(Optional.of(FIRST_NIGHT.plus(ofDays(2)))));
    }

    @Test
    void aCrashedRunIsRunAgainOnceItsLeaseHasLapsed() {
        schedule.crashNextRun("nightly");

        schedule.advance(ofDays(1));

        assertThat(schedule.runs("nightly"))
                .extracting(TestRun::attempt, TestRun::outcome, TestRun::at)
                .containsExactly(tuple(1, LOST, FIRST_NIGHT), tuple(2, SUCCEEDED, FIRST_NIGHT.plusSeconds(30)));
    }

    @Test
    void aRoundGoesOnAfterACrashInOneOfItsKeys() {
        schedule.crashNextRun("keyed");

        schedule.advance(ofDays(1));

        assertThat(schedule.runs("keyed"))
                .extracting(TestRun::outcome)
                .containsExactly(LOST, SUCCEEDED, SUCCEEDED, SUCCEEDED);
    }

    @RepeatedTest(3)
    void eachTestStartsAfreshAndGetsTheSameOrder() {
        assertThat(schedule.clock().instant()).isEqualTo(START);
        assertThatThrownBy(() -> schedule.runs("given")).hasMessageContaining("There is no job");
        assertThatThrownBy(() -> scheduler.job("given")).hasMessageContaining("There is no job");
        scheduler.schedule(LockSpec.named("given"), new CronTrigger("0 0 2 * * *", ZoneOffset.UTC), () -> {});

        schedule.advance(ofDays(5));

        assertThat(schedule.runs("given")).hasSize(5);
        assertThat(schedule.runs("keyed")).hasSize(15);
        ORDERS.add(List.copyOf(script.calls));
        assertThat(ORDERS).hasSize(1);
        scheduler.job("keyed").pause();
    }

    @RepeatedTest(2)
    void entriesOfATableFollowTheClockThroughAnOutage() {
        Map<String, Trigger> table = new HashMap<>();
        scheduler.scheduleAll(LockSpec.named("reports").withCatchUpWithin(ofDays(1)), () -> table, key -> {});
        table.put("daily", ExclusiveScheduler.cron("0 0 2 * * *", "UTC"));

        schedule.outage(ofHours(3));
        schedule.advance(ofDays(1));
        table.clear();
        schedule.advance(ofDays(1));

        assertThat(schedule.runs("reports"))
                .extracting(TestRun::name, run -> run.tick().orElseThrow())
                .containsExactly(
                        tuple("reports/daily", FIRST_NIGHT), tuple("reports/daily", FIRST_NIGHT.plus(ofDays(1))));
    }

    @Test
    void aJobThatCanNeverStartFailsTheAdvanceWithTheCause(@Autowired Stores stores) {
        LockProvider store = stores.named("").provider();
        scheduler.schedule(LockSpec.named("damaged"), new CronTrigger("* * * * * *"), () -> {});
        LockRecord record = store.read(List.of("damaged")).records().get("damaged");
        store.replace(record, record.withState("tick=yesterday"));

        assertThatThrownBy(() -> schedule.advance(ofDays(1)))
                .hasMessageStartingWith("\"damaged\" cannot start")
                .hasStackTraceContaining("tick=yesterday");
    }

    @Test
    void aTestLeaseSuppliesAWindowAndACheckpointAndShowsWhatTheJobReported() {
        try (TestLease lease =
                TestLease.install("any").window(START, FIRST_NIGHT).lastCheckpoint("7")) {
            jobs.resume();

            assertThat(script.calls).containsExactly("resume " + Window.of(START, FIRST_NIGHT));
            assertThat(lease.lastCheckpoint()).contains("8");
            assertThat(List.of(lease.progressDone(), lease.progressTotal())).containsExactly(8L, 10L);
        }
    }

    @Test
    void aRunThatWasStartedByHandIsWaitedFor() {
        scheduler.job("nightly").runNow();

        schedule.advance(Duration.ZERO);

        assertThat(schedule.runs("nightly")).extracting(TestRun::tick).containsExactly(Optional.empty());
    }

    @Test
    void workOnAnotherThreadIsWaitedFor() {
        schedule.advance(ofDays(3));

        assertThat(schedule.runs("future"))
                .extracting(TestRun::outcome)
                .containsExactly(SUCCEEDED, SUCCEEDED, SUCCEEDED);
    }

    @Test
    void refusesTimeThatGoesBackAndUnknownJobs() {
        assertThatThrownBy(() -> schedule.advanceTo(START.minusSeconds(1))).hasMessageContaining("cannot go back");
        assertThatThrownBy(() -> schedule.advance(ofDays(-1))).hasMessageContaining("cannot pass by PT-24H");
        assertThatThrownBy(() -> schedule.outage(ofDays(-1))).hasMessageContaining("cannot pass by PT-24H");
        assertThatThrownBy(() -> schedule.crashNextRun("nigthly"))
                .hasMessage(
                        "There is no job \"nigthly\". Use one of [berlin, future, interval, keyed, nightly, resume]");
    }

    @Test
    void refusesAnAdvanceOfOverAMillionRuns() {
        scheduler.schedule(LockSpec.named("busy"), new PeriodicTrigger(Duration.ofSeconds(1)), () -> {});

        assertThatThrownBy(() -> schedule.advance(ofDays(12)))
                .hasMessageContainingAll("\"busy\"", "over a million runs");
    }

    @Test
    void aJobThatNeverReturnsFailsTheAdvance() {
        Semaphore never = new Semaphore(0);
        scheduler.schedule(LockSpec.named("stuck"), new PeriodicTrigger(ofDays(1)), never::acquireUninterruptibly);
        schedule.giveUpAfter(Duration.ofSeconds(1));

        try {
            assertThatThrownBy(() -> schedule.advance(ofHours(1)))
                    .hasMessageStartingWith("The job \"stuck\" has not ended")
                    .hasStackTraceContaining("acquireUninterruptibly");
        } finally {
            schedule.giveUpAfter(Duration.ofSeconds(30));
        }
    }

    @Test
    void aTestLeaseAroundTheProxyIsTheOneThatTheJobSees() {
        try (TestLease lease = TestLease.install("any").tick(FIRST_NIGHT)) {
            jobs.nightly();
        }

        assertThat(script.calls).containsExactly("nightly " + FIRST_NIGHT);
        assertThat(schedule.runs("nightly")).isEmpty();
    }

    @Nested
    @AutoConfigureTestSchedule(start = "2026-03-28T12:00:00+01:00")
    class WhenTheClocksChange {

        @Test
        void aTimeThatIsSkippedOrRepeatedRunsOnce(@Autowired TestSchedule schedule) {
            schedule.advance(ofDays(1));
            schedule.outage(Duration.between(schedule.clock().instant(), parse("2026-10-24T12:00:00Z")));
            schedule.advance(ofDays(1));

            assertThat(schedule.runs("berlin"))
                    .extracting(TestRun::at)
                    .containsExactly(parse("2026-03-29T01:00:00Z"), parse("2026-10-25T00:30:00Z"));
        }
    }

    /** What the application sets up for production gives way. */
    @Configuration(proxyBeanMethods = false)
    static class Application {

        @Bean
        Script script() {
            return new Script();
        }

        @Bean
        Clock clock() {
            return Clock.systemUTC();
        }

        @Bean
        LockProvider store() {
            return new InMemoryLockProvider();
        }

        @Bean
        SchedulingConfigurer threads() {
            return registrar -> registrar.setScheduler(new SimpleAsyncTaskScheduler());
        }
    }

    static class Jobs {

        private final Script script;
        private final Clock clock;

        Jobs(Script script, Clock clock) {
            this.script = script;
            this.clock = clock;
        }

        @Scheduled(cron = "0 0 2 * * *", zone = "UTC")
        @ExclusiveSchedule(name = "nightly", retryAfter = "1m, 10m")
        public void nightly() {
            script.call("nightly");
        }

        @Scheduled(cron = "0 0 2 * * *", zone = "UTC")
        @ExclusiveSchedule(name = "keyed", forEach = "@script.keys()", catchUpWithin = "7d", rerunAbandoned = true)
        public void keyed(String key) {
            script.call("keyed " + key);
        }

        @Scheduled(initialDelayString = "1h", fixedDelayString = "20h")
        @ExclusiveSchedule(name = "interval")
        public void interval() {}

        @Scheduled(cron = "0 30 2 * * *", zone = "Europe/Berlin")
        @ExclusiveSchedule(name = "berlin")
        public void berlin() {}

        @Scheduled(cron = "0 0 9 * * *", zone = "UTC")
        @ExclusiveSchedule(name = "future")
        public Mono<Long> future() {
            return Mono.delay(Duration.ofMillis(2));
        }

        @ExclusiveSchedule(name = "resume")
        public void resume() {
            Lease lease = Lease.current();
            long done = Long.parseLong(lease.lastCheckpoint().orElseThrow()) + 1;
            script.calls.add("resume " + lease.window());
            lease.checkpoint(Long.toString(done));
            lease.progress(done, 10);
        }

        @Scheduled(cron = "0 0 5 * * *", zone = "UTC")
        public void plain() {
            script.calls.add("plain " + clock.instant());
        }
    }
}
