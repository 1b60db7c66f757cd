package io.exclusiveschedule.spring.test;

import static io.exclusiveschedule.Outcome.FAILED;
import static io.exclusiveschedule.Outcome.SUCCEEDED;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.scheduling.annotation.Scheduled;
import reactor.core.publisher.Mono;

/** Jobs that owe every tick, and jobs that follow them. */
@SpringBootTest(classes = {PipelineTest.Jobs.class, Script.class})
@AutoConfigureTestSchedule
class PipelineTest {

    @Autowired
    TestSchedule schedule;

    @Autowired
    Script script;

    @BeforeEach
    void clearScript() {
        script.clear();
    }

    @Test
    void everyTickOfEveryKeyRunsThroughAnOutageAndACrash() {
        schedule.advance(ofDays(10));
        schedule.outage(ofDays(3));
        schedule.crashNextRun("bill");
        schedule.advance(ofDays(17));

        for (String key : script.keys) {
            assertThat(succeeded("bill", key)).isEqualTo(nights(1, 30));
        }
    }

    @Test
    void aKeyThatFailsForTwoNightsHoldsUpOnlyItself() {
        script.failing.add("bill b");
        schedule.advance(ofDays(2));

        assertThat(succeeded("bill", "a")).isEqualTo(nights(1, 2));
        assertThat(succeeded("send", "a")).isEqualTo(nights(1, 2));
        assertThat(script.calls).noneMatch(call -> call.startsWith("send b"));

        script.failing.clear();
        schedule.advance(ofDays(1));

        assertThat(succeeded("bill", "b")).isEqualTo(nights(1, 3));
        assertThat(succeeded("send", "b")).isEqualTo(nights(3, 3));
        assertThat(schedule.runs("send")).allMatch(run -> run.outcome() == SUCCEEDED);
    }

    @Test
    void aFollowersKeyRunsWhenItsNamesakesRetryHasSucceeded() {
        script.failing.add("bill b");
        schedule.advanceTo(night(1));
        script.failing.clear();
        schedule.advance(ofMinutes(30));

        assertThat(schedule.runs("send"))
                .extracting(run -> run.key().orElseThrow(), TestRun::at)
                .containsExactlyInAnyOrder(
                        tuple("a", night(1)), tuple("c", night(1)), tuple("b", night(1).plus(ofMinutes(10))));
    }

    @Test
    void windowsJoinUpAcrossAFailureAndAnOutage() {
        schedule.advance(ofDays(1));
        script.failing.add("export");
        schedule.advance(ofDays(1));
        script.failing.clear();
        schedule.outage(ofDays(2));
        schedule.advance(ofDays(1));

        assertThat(schedule.runs("export"))
                .filteredOn(run -> run.outcome() == SUCCEEDED)
                .extracting(run -> run.window().start(), run -> run.window().end())
                .containsExactly(tuple(Optional.empty(), night(1)), tuple(Optional.of(night(1)), night(5)));
    }

    @Test
    void aChainGetsItsLeadersTickAndRetriesByItself() {
        script.failing.add("upload");
        schedule.advanceTo(night(1));
        script.failing.clear();
        schedule.advance(ofMinutes(30));

        assertThat(schedule.runs("upload")).extracting(TestRun::outcome).containsExactly(FAILED, SUCCEEDED);
        assertThat(schedule.runs("announce"))
                .extracting(run -> run.tick().orElseThrow(), TestRun::at)
                .containsExactly(tuple(night(1), night(1).plus(ofMinutes(5))));
    }

    @Test
    void aLeadersFailureAndItsDirectCallTriggerNothing(@Autowired Jobs jobs) {
        jobs.export();
        script.failing.add("export");

        schedule.advance(ofDays(1));

        assertThat(schedule.runs("export")).hasSize(2);
        assertThat(schedule.runs("upload")).isEmpty();
    }

    @Test
    void aFollowerThatCrashesIsRunAgain() {
        schedule.crashNextRun("upload");

        schedule.advance(ofDays(1));

        assertThat(schedule.runs("upload")).extracting(TestRun::outcome).containsExactly(Outcome.LOST, SUCCEEDED);
        assertThat(schedule.runs("announce")).hasSize(1);
    }

    @Test
    void aYearHasEachNightOnce() {
        schedule.advance(ofDays(365));

        assertThat(succeeded("bill", "a")).isEqualTo(nights(1, 365));
        assertThat(succeeded("send", "a")).isEqualTo(nights(1, 365));
    }

    private List<Instant> succeeded(String job, String key) {
        return schedule.runs(job).stream()
                .filter(run -> run.outcome() == SUCCEEDED && run.key().equals(Optional.of(key)))
                .map(run -> run.tick().orElseThrow())
                .toList();
    }

    private static List<Instant> nights(int first, int last) {
        return IntStream.rangeClosed(first, last).mapToObj(PipelineTest::night).toList();
    }

    private static Instant night(int number) {
        return Instant.parse("2026-01-01T02:00:00Z").plus(ofDays(number - 1));
    }

    static class Jobs {

        private final Script script;

        Jobs(Script script) {
            this.script = script;
        }

        @Scheduled(cron = "0 0 2 * * *", zone = "UTC")
        @ExclusiveSchedule(
                name = "bill",
                forEach = "@script.keys()",
                parallelism = 3,
                clusterParallelism = 2,
                everyTick = true,
                catchUpWithin = "30d",
                retryAfter = "10m")
        public void bill(String key) {
            script.call("bill " + key);
        }

        @ExclusiveSchedule(name = "send", after = "bill", forEach = "@script.keys()")
        public void send(String key) {
            script.call("send " + key);
        }

        @Scheduled(cron = "0 0 2 * * *", zone = "UTC")
        @ExclusiveSchedule(name = "export")
        public void export() {
            script.call("export");
        }

        @ExclusiveSchedule(name = "upload", after = "export", retryAfter = "5m")
        public void upload() {
            script.call("upload");
        }

        @ExclusiveSchedule(name = "announce", after = "${leader:upload}")
        public Mono<Void> announce() {
            return Mono.empty();
        }
    }
}
