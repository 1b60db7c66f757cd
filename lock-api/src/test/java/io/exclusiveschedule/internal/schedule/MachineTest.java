package io.exclusiveschedule.internal.schedule;

import static io.exclusiveschedule.Outcome.SUCCEEDED;
import static io.exclusiveschedule.internal.record.Ledgers.BLANK;
import static io.exclusiveschedule.internal.record.Ledgers.EACH_MINUTE;
import static io.exclusiveschedule.internal.record.Ledgers.EVERY_TICK;
import static io.exclusiveschedule.internal.record.Ledgers.JOB;
import static io.exclusiveschedule.internal.record.Ledgers.TICKS;
import static io.exclusiveschedule.internal.record.Ledgers.at;
import static io.exclusiveschedule.internal.record.Ledgers.called;
import static io.exclusiveschedule.internal.record.Ledgers.ended;
import static io.exclusiveschedule.internal.record.Ledgers.started;
import static io.exclusiveschedule.internal.record.Ledgers.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Orders;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.internal.record.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The monotonic clock starts at an arbitrary value, and runs with the store's. */
class MachineTest {

    private static final Plan PLAN = new Plan(JOB, Plan.Kind.WHOLE, List.of(EACH_MINUTE), null, true);
    private static final Ledger DEPLOYED = with(BLANK, Fact.SCHEDULE, TICKS.fingerprint());
    private static final Ledger RUNNING = started(JOB, DEPLOYED, 0, 0);
    private static final Ledger DONE = ended(JOB, RUNNING, SUCCEEDED, 1);
    private static final Step READ = new Step.Read();

    @Test
    void aTickTakesOneCallEvenIfTheRunBeforeWasLastSeenRunning() {
        for (Ledger seen : List.of(DONE, RUNNING)) {
            Step step = knowing(seen).fired(at(60), nanos(60)).next(PLAN, nanos(60), false);

            assertThat(((Step.Start) step).tick()).isEqualTo(at(60));
        }
    }

    @Test
    void nothingIsGuessedWithoutAFiringOrAboutACallARoundOrADelay() {
        Plan keyed = new Plan(JOB, Plan.Kind.KEYED, List.of(EACH_MINUTE), null, true);
        Machine fired = knowing(RUNNING).fired(at(60), nanos(60));

        assertThat(knowing(RUNNING).next(PLAN, nanos(60), false)).isEqualTo(READ);
        assertThat(knowing(called(JOB, DONE, 1)).fired(at(60), nanos(60)).next(PLAN, nanos(60), false))
                .isEqualTo(READ);
        assertThat(fired.next(keyed, nanos(60), false)).isEqualTo(READ);
        assertThat(fired.next(every(Schedule.fixedDelay(Duration.ofSeconds(5))), nanos(60), false))
                .isEqualTo(READ);
        assertThat(knowing(RUNNING).next(every(Schedule.fixedRate(Duration.ofSeconds(5))), nanos(60), false))
                .isInstanceOf(Step.Start.class);
    }

    @Test
    void aFiringIsRefusedAndAPauseTrustedOnlyOnAFreshRecord() {
        Machine fired = knowing(DONE).fired(at(0), nanos(2));
        Machine paused = knowing(Orders.pause(DONE, at(1), null));

        assertThat(fired.next(PLAN, nanos(2), false)).isEqualTo(READ);
        assertThat(fired.next(PLAN, nanos(2), true)).isInstanceOf(Step.Wait.class);
        assertThat(fired.answered().next(PLAN, nanos(2), false)).isInstanceOf(Step.Wait.class);
        assertThat(paused.next(PLAN, nanos(2), false)).isEqualTo(READ);
        assertThat(paused.next(PLAN, nanos(2), true)).isEqualTo(new Step.Wait(SkipReason.PAUSED, null));
    }

    @Test
    void newOptionsAndANewNameGoOnRecordAfterARead() {
        Machine machine = knowing(DONE).fired(at(60), nanos(60));

        assertThat(machine.recorded()).isTrue();
        for (Machine changed : List.of(machine.redeployed(), machine.renamed(nanos(60)))) {
            assertThat(changed.recorded()).isFalse();
            assertThat(changed.next(PLAN, nanos(60), true)).isEqualTo(READ);
            assertThat(changed.firing().tick()).isEqualTo(at(60));
        }
    }

    @Test
    void aBacklogThatADeployGivesUpIsReportedBeforeAnythingStarts() {
        Plan plan = new Plan(EVERY_TICK, Plan.Kind.WHOLE, List.of(EACH_MINUTE), null, true);
        Ledger behind = with(with(BLANK, Fact.SCHEDULE, "other"), Fact.OLDEST_OWED, at(-60));

        Step step = Machine.deployed(nanos(0))
                .learned(plan, behind, null, at(61), nanos(61))
                .next(plan, nanos(61), true);

        assertThat(((Step.Note) step).gaveUp().tick()).isEqualTo(at(-60));
    }

    @Test
    void restsDoubleUpTo30SecondsAndAFiringEndsOne() {
        List<Long> rests = new ArrayList<>();
        Machine machine = knowing(DONE);
        for (int failure = 0; failure < 7; failure++) {
            machine = machine.failed(nanos(0));
            rests.add(Duration.ofNanos(machine.until() - nanos(0)).toSeconds());
        }

        assertThat(rests).containsExactly(1L, 2L, 4L, 8L, 16L, 30L, 30L);
        assertThat(machine.isOccupied(nanos(29))).isTrue();
        assertThat(machine.isOccupied(nanos(30))).isFalse();
        assertThat(machine.fired(at(60), nanos(1)).isOccupied(nanos(1))).isFalse();
        assertThat(machine.began().failed(nanos(0)).until()).isEqualTo(nanos(1));
    }

    @Test
    void aFiringEndsACallThatBeganBeforeItsTick() {
        Machine early = knowing(DONE).beginning(Machine.Activity.CALLING, nanos(59));
        Machine onTime = knowing(DONE).beginning(Machine.Activity.CALLING, nanos(60));

        assertThat(early.fired(at(60), nanos(61)).isOccupied(nanos(61))).isFalse();
        assertThat(onTime.fired(at(60), nanos(61)).isOccupied(nanos(61))).isTrue();
        assertThat(onTime.fired(null, nanos(61)).isOccupied(nanos(61))).isFalse();
    }

    @Test
    void anIntervalsFiringLeavesACronTickWaiting() {
        Machine machine = knowing(DONE).fired(at(60), nanos(60)).fired(null, nanos(61));

        assertThat(machine.firing()).isEqualTo(new Machine.Fired(at(60), nanos(60), true));
        assertThat(machine.withoutTick().firing().tick()).isNull();
    }

    @Test
    void aDeclinedTickIsNotOwedEvenIfItFiredEarly() {
        Machine declined = knowing(DONE).fired(at(60), nanos(59)).declined(nanos(59));

        assertThat(declined.upSince()).isEqualTo(nanos(60));
        assertThat(declined.next(PLAN, nanos(61), true)).isInstanceOf(Step.Wait.class);
    }

    @Test
    void aSleepStandsInForAFiringOnlyIfItEndsWithinTheInterval() {
        Machine sleeping = knowing(DONE).sleeping(new Step.Wait(SkipReason.TICK_SERVED, at(30)));
        Duration interval = Duration.ofSeconds(20);

        assertThat(sleeping.wakesWithin(interval, nanos(9))).isFalse();
        assertThat(sleeping.wakesWithin(interval, nanos(10))).isTrue();
        assertThat(sleeping.wakesWithin(interval, nanos(30))).isFalse();
        assertThat(sleeping.doing(Machine.Activity.IDLE).wakesWithin(interval, nanos(10)))
                .isFalse();
    }

    @Test
    void aRunIsFirstSeenAgainOnlyWhenItHasEnded() {
        Machine again = knowing(RUNNING).learned(PLAN, RUNNING, null, at(5), nanos(5));

        assertThat(again.known().firstSeenNanos()).isEqualTo(nanos(1));
        assertThat(again.learned(PLAN, DONE, null, at(9), nanos(9)).known().firstSeenNanos())
                .isEqualTo(nanos(9));
    }

    private static Plan every(Schedule interval) {
        return new Plan(JOB, Plan.Kind.WHOLE, List.of(interval), null, true);
    }

    private static Machine knowing(Ledger ledger) {
        return Machine.deployed(nanos(0)).learned(PLAN, ledger, null, at(1), nanos(1));
    }

    private static long nanos(long second) {
        return Duration.ofSeconds(1_000 + second).toNanos();
    }
}
