package io.exclusiveschedule.internal.schedule;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.internal.record.ControlRules;
import io.exclusiveschedule.internal.record.RecordRules;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The pure function, by table. Times are seconds; the latest attempt started at 100, at the tick of 100. */
class PlannerTest {

    private static final LockSpec JOB = LockSpec.named("job");
    private static final LockRecord CATCHING_UP =
            ControlRules.enableCatchUp(RecordRules.blank("job", "job"), at(0)).record();
    private static final Schedule EVERY_MINUTE =
            Schedule.cron("every minute", time -> at(Math.floorDiv(time.getEpochSecond() - 40, 60) * 60 + 100));

    private static Instant at(long second) {
        return Instant.ofEpochSecond(second);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            # case                                | schedule | options       | attempt | ended as    | at  | now | fired | next
            a firing                              | cron     |               | 1 | SUCCEEDED   | 101 | 160 | 160 | TICK 160 1
            a served firing                       | cron     |               | 1 | SUCCEEDED   | 101 | 102 | 100 | TICK_SERVED
            a firing behind a run                 | cron     |               | 1 |             |     | 120 | 120 | HELD
            an abandoned tick is left             | cron     |               | 1 |             |     | 140 |     | TICK_SERVED
            an abandoned tick goes first          | cron     | rerun         | 1 |             |     | 160 | 160 | RERUN 100 2
            three attempts                        | cron     | rerun         | 3 | LOST        | 110 | 140 |     | TICK_SERVED
            and one for each delay                | cron     | rerun retry   | 4 | SHUT_DOWN   | 110 | 140 |     | RERUN 100 5
            no rerun from retries alone           | cron     | retry         | 2 |             |     | 140 |     | TICK_SERVED
            a retry waits                         | cron     | retry         | 1 | FAILED      | 101 | 102 |     | TICK_SERVED 106
            a retry is due                        | cron     | retry         | 2 | TIMED_OUT   | 101 | 121 |     | RETRY 100 3
            a retry that did not start            | cron     | retry         | 2 | NOT_STARTED | 100 | 101 |     | RERUN 100 2
            no retry after a stop                 | cron     | retry         | 1 | STOPPED     | 101 | 150 |     | TICK_SERVED
            no retry past the last delay          | cron     | retry         | 3 | FAILED      | 101 | 150 |     | TICK_SERVED
            a newer tick beats a retry            | cron     | retry         | 1 | FAILED      | 101 | 160 | 160 | TICK 160 1
            a tick that fell in a retry           | cron     | retry         | 2 | SUCCEEDED   | 170 | 171 |     | TICK 160 1
            although the next has just come       | cron     | retry         | 2 | SUCCEEDED   | 219 | 221 |     | TICK 160 1
            but not long afterwards               | cron     | retry         | 2 | SUCCEEDED   | 219 | 900 |     | TICK_SERVED
            but not in a first attempt            | cron     | catchUp       | 1 | SUCCEEDED   | 170 | 171 |     | TICK_SERVED
            the latest missed tick                | cron     | catchUp       | 1 | SUCCEEDED   | 101 | 290 |     | CATCH_UP 280 1
            a round is taken over                 | cron     | keyed         | 2 |             |     | 140 |     | RERUN 100 2
            a rate counts from the start          | rate     |               | 1 | SUCCEEDED   | 110 | 120 |     | TICK_SERVED 160
            a rate that is long overdue           | rate     |               | 1 | FAILED      | 110 | 900 |     | TICK 900 1
            a delay counts from the end           | delay    |               | 1 | SUCCEEDED   | 110 | 120 |     | TICK_SERVED 170
            or from the end of a dead lease       | delay    |               | 1 |             |     | 140 |     | TICK_SERVED 190
            a retry comes before the interval     | delay    | retry         | 1 | FAILED      | 110 | 111 |     | TICK_SERVED 115
            a clock that stepped back             | rate     |               | 1 | SUCCEEDED   | 110 | 10  |     | TICK_SERVED 70
            """)
    void next(
            String name,
            String kind,
            String options,
            int attempt,
            Outcome outcome,
            Long end,
            long now,
            Long fired,
            String next) {
        String given = Objects.toString(options, "");
        LockSpec spec = JOB.withRerunAbandoned(given.contains("rerun"));
        spec = given.contains("retry") ? spec.withRetryAfter(ofSeconds(5), ofSeconds(20)) : spec;
        spec = given.contains("catchUp") ? spec.withCatchUpWithin(ofHours(1)) : spec;
        Schedule schedule = switch (kind) {
            case "cron" -> EVERY_MINUTE;
            case "rate" -> Schedule.fixedRate(ofMinutes(1));
            default -> Schedule.fixedDelay(ofMinutes(1));
        };
        boolean keyed = given.contains("keyed");
        LockRequest plain = requestFor(spec);
        LockRequest request = keyed ? RecordRules.asRound(plain) : plain;
        LockRecord record = RecordRules.grant(RecordRules.blank("job", "job"), request, at(100), at(100), attempt);
        if (outcome != null) {
            record = RecordRules.release(record, request.owner(), outcome, at(end))
                    .record();
        }

        Step step = Planner.next(
                new Plan(spec, List.of(schedule), keyed, true, new Deployed(at(0), at(0))),
                new Situation(record, at(now), at(now), fired == null ? null : at(fired), null));

        assertThat(describe(step)).isEqualTo(next);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            # case                          | keyed | waitingAfter | now | next
            it runs afterwards              | false | 159          | 172 | TICK 160 1
            also behind a round             | true  | 159          | 172 | TICK 160 1
            but not past catchUpWithin      | false | 159          | 210 | TICK_SERVED
            one that fell in a pause is not | false | 169          | 172 | TICK_SERVED
            nor behind the previous release | false |              | 172 | TICK_SERVED
            """)
    void aTickFromBeforeARerun(String name, boolean keyed, Long waitingAfter, long now, String next) {
        LockSpec spec = JOB.withRerunAbandoned(true).withCatchUpWithin(ofSeconds(40));
        LockRequest request = requestFor(spec);
        request = keyed ? RecordRules.asRound(request) : request;
        request = waitingAfter == null ? request : RecordRules.withTicksWaitingAfter(request, at(waitingAfter));
        LockRecord rerun = RecordRules.grant(RecordRules.blank("job", "job"), request, at(170), at(100), keyed ? 1 : 2);
        LockRecord record = RecordRules.release(rerun, request.owner(), Outcome.SUCCEEDED, at(171))
                .record();

        Step step = Planner.next(
                new Plan(spec, List.of(EVERY_MINUTE), keyed, true, new Deployed(at(0), at(0))),
                Situation.of(record, at(now)));

        assertThat(describe(step)).isEqualTo(next);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            # case                                       | catchUp | deployed | end | now | waits
            a tick was missed                            | true    | true     |     | 170 | true
            and the node has yet to learn its deployment | true    | false    |     | 170 | true
            an operator retries before it is caught up   | true    | true     | 110 | 170 | true
            a tick comes while the claim is on its way   | false   | true     |     | 159 | true
            a tick was missed and is not to be caught up | false   | true     |     | 170 | false
            a tick was skipped behind the first attempt  | true    | true     | 165 | 170 | false
            """)
    void aSecondAttemptSaysWhetherTheTickAt160WaitsForIt(
            String name, boolean catchUp, boolean deployed, Long end, long now, boolean waits) {
        LockSpec spec = JOB.withRerunAbandoned(true);
        spec = catchUp ? spec.withCatchUpWithin(ofHours(1)) : spec;
        LockRequest request = requestFor(spec);
        LockRecord record = RecordRules.grant(CATCHING_UP, request, at(100), at(100), 1);
        if (end != null) {
            record = RecordRules.release(record, "owner", Outcome.FAILED, at(end))
                    .record();
        }
        Plan plan = new Plan(spec, List.of(EVERY_MINUTE), false, true, deployed ? Deployed.ALWAYS : Deployed.UNKNOWN);
        Step.Start second = new Step.Start(Step.Cause.RERUN, Firing.rerun(at(100)), at(100), 2);

        Instant after = Planner.ticksWaitAfter(plan, Situation.of(record, at(now)), second)
                .orElseThrow();

        assertThat(after.isBefore(at(160))).isEqualTo(waits);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            # case                          | options       | attempt | outcome   | end | waits
            it fell in a rerun that died    |               | 2       |           | 162 | true
            in one that was shut down       |               | 2       | SHUT_DOWN | 162 | true
            in a retry that failed          |               | 2       | FAILED    | 162 | true
            in a round that is handed over  | catchUp keyed | 1       | SHUT_DOWN | 162 | true
            in a round that has ended       | catchUp keyed | 1       | FAILED    | 162 | true
            in a first attempt              | catchUp       | 1       |           | 162 | false
            after the rerun had died        |               | 2       |           | 156 | false
            in lockAtLeastFor of a rerun    | catchUp gap   | 2       | SHUT_DOWN | 156 | false
            in a pause that began meanwhile | paused        | 2       |           | 162 | false
            """)
    void aNewNodePassesOnWhetherTheTickAt160Waits(
            String name, String options, int attempt, Outcome outcome, long end, boolean waits) {
        String given = Objects.toString(options, "");
        LockSpec spec = JOB.withRerunAbandoned(true).withLockAtLeastFor(ofSeconds(given.contains("gap") ? 20 : 0));
        spec = given.contains("catchUp") ? spec.withCatchUpWithin(ofHours(1)) : spec;
        boolean keyed = given.contains("keyed");
        LockRequest request = requestFor(spec);
        request = keyed ? RecordRules.asRound(request) : request;
        LockRecord record = RecordRules.grant(CATCHING_UP, request, at(155), at(100), attempt);
        record = outcome == null
                ? RecordRules.renew(record, request, at(end)).record()
                : RecordRules.release(record, request.owner(), outcome, at(end)).record();
        if (given.contains("paused")) {
            record = new LockRecord("job", "job", record.lease(), record.schedule(), false, false, at(165));
        }
        Plan plan = new Plan(spec, List.of(EVERY_MINUTE), keyed, true, Deployed.UNKNOWN);
        Step.Start next = new Step.Start(Step.Cause.RERUN, Firing.rerun(at(100)), at(100), keyed ? 1 : attempt + 1);

        assertThat(Planner.ticksWaitAfter(plan, Situation.of(record, at(210)), next)
                        .filter(at(160)::isAfter)
                        .isPresent())
                .isEqualTo(waits);
    }

    @Test
    void aReleaseThatComesAfterTheLeaseHasLapsedHidesNoMissedTick() {
        LockSpec spec = JOB.withCatchUpWithin(ofHours(1));
        LockRequest request = requestFor(spec);
        LockRecord cutOff = RecordRules.grant(CATCHING_UP, request, at(155), at(100), 1);
        LockRecord record =
                RecordRules.release(cutOff, "owner", Outcome.LOST, at(200)).record();
        Plan plan = new Plan(spec, List.of(EVERY_MINUTE), false, true, Deployed.ALWAYS);

        assertThat(describe(Planner.next(plan, Situation.of(record, at(201))))).isEqualTo("CATCH_UP 160 1");
    }

    @Test
    void aRetryDoesNotBringBackATickThatWasRefusedBeforeIt() {
        LockSpec spec = JOB.withCatchUpWithin(ofHours(1));
        LockRequest plain = requestFor(spec);
        LockRequest request = RecordRules.withTicksWaitingAfter(plain, at(169));
        LockRecord retry = RecordRules.grant(CATCHING_UP, request, at(170), at(100), 2);
        Plan plan = new Plan(spec, List.of(EVERY_MINUTE), false, true, Deployed.ALWAYS);

        assertThat(Planner.owed(plan, Situation.of(retry, at(171)))).isNull();
    }

    private static LockRequest requestFor(LockSpec spec) {
        return new LockRequest(spec, Firing.direct(), "owner", "node", ofHours(1));
    }

    private static String describe(Step step) {
        if (step instanceof Step.Start start) {
            return start.cause() + " " + start.tick().getEpochSecond() + " " + start.attempt();
        }
        Step.Wait wait = (Step.Wait) step;
        return wait.reason() + (wait.until() == null ? "" : " " + wait.until().getEpochSecond());
    }
}
