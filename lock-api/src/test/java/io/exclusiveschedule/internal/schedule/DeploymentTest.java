package io.exclusiveschedule.internal.schedule;

import static io.exclusiveschedule.Outcome.FAILED;
import static io.exclusiveschedule.Outcome.SHUT_DOWN;
import static io.exclusiveschedule.Outcome.SUCCEEDED;
import static io.exclusiveschedule.internal.record.Ledgers.BLANK;
import static io.exclusiveschedule.internal.record.Ledgers.EACH_MINUTE;
import static io.exclusiveschedule.internal.record.Ledgers.EVERY_TICK;
import static io.exclusiveschedule.internal.record.Ledgers.JOB;
import static io.exclusiveschedule.internal.record.Ledgers.at;
import static io.exclusiveschedule.internal.record.Ledgers.ended;
import static io.exclusiveschedule.internal.record.Ledgers.ran;
import static io.exclusiveschedule.internal.record.Ledgers.started;
import static io.exclusiveschedule.internal.record.Ledgers.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.internal.record.Due;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.State;
import io.exclusiveschedule.internal.record.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DeploymentTest {

    private static final LockSpec RETRIED = JOB.withRetryAfter(Duration.ofSeconds(5));
    private static final Ledger OTHER_SCHEDULE = with(ran(JOB, SUCCEEDED), Fact.SCHEDULE, "other");

    @Test
    void aNewScheduleCountsFromItsDeployAndLaterOnlyFillsInWhatWasLost() {
        assertThat(facts(JOB, OTHER_SCHEDULE, true).get(Fact.SCHEDULE_SINCE)).isEqualTo(at(200));
        assertThat(facts(JOB, OTHER_SCHEDULE, false)).isEqualTo(OTHER_SCHEDULE.state());
        assertThat(facts(JOB, BLANK, false).get(Fact.SCHEDULE_SINCE)).isEqualTo(at(300));
    }

    @Test
    void aRecordWithoutAScheduleOwesFromWhatItHasSettled() {
        assertThat(facts(JOB, with(BLANK, Fact.SETTLED, at(10)), true).get(Fact.SCHEDULE_SINCE))
                .isEqualTo(at(10));
        assertThat(facts(JOB, with(OTHER_SCHEDULE, Fact.SETTLED, at(10)), true).get(Fact.SCHEDULE_SINCE))
                .isEqualTo(at(200));
    }

    @Test
    void aChangeOfScheduleGivesUpTheBacklogOfTheOldOne() {
        Ledger behind = with(OTHER_SCHEDULE, Fact.OLDEST_OWED, at(60));

        RunEvent.GaveUp gaveUp = note(EVERY_TICK, behind, true).gaveUp();

        assertThat(gaveUp.reason()).isEqualTo(RunEvent.GaveUp.Reason.SCHEDULE_CHANGED);
        assertThat(List.of(gaveUp.tick(), gaveUp.through())).containsExactly(at(60), at(200));
        assertThat(facts(EVERY_TICK, behind, true).get(Fact.OLDEST_OWED)).isEqualTo(at(240));
        assertThat(note(EVERY_TICK, with(behind, Fact.SETTLED, at(60)), true).gaveUp())
                .isNull();
        assertThat(note(EVERY_TICK, with(behind, Fact.OLDEST_OWED, at(240)), true)
                        .gaveUp())
                .isNull();
        assertThat(note(JOB, behind, true).gaveUp()).isNull();
    }

    @Test
    void takingEveryTickOffGivesUpItsBacklogButForTheLatestTick() {
        Ledger deployed = with(note(EVERY_TICK, BLANK, true).ledger(), Fact.OLDEST_OWED, at(60));

        RunEvent.GaveUp gaveUp = note(JOB, deployed, true).gaveUp();

        assertThat(List.of(gaveUp.tick(), gaveUp.through())).containsExactly(at(60), at(120));
        assertThat(note(JOB, with(deployed, Fact.OLDEST_OWED, at(180)), true).gaveUp())
                .isNull();
        assertThat(note(JOB, with(deployed, Fact.SCHEDULE, "other"), true)
                        .gaveUp()
                        .through())
                .isEqualTo(at(200));
        assertThat(note(JOB, with(deployed, Fact.SUCCEEDED, at(120)), true).gaveUp())
                .isNull();
        assertThat(note(JOB, deployed, false).gaveUp()).isNull();
        assertThat(note(EVERY_TICK, deployed, true).gaveUp()).isNull();
    }

    @Test
    void onlyARecordThatMayHaveBeenLostIsMarkedAsWrittenAnew() {
        Ledger givenBack = with(BLANK, Fact.TICK, at(0));
        Ledger ofFormatOne = with(givenBack, Fact.ATTEMPT, 1);

        assertThat(facts(EVERY_TICK, BLANK, true).get(Fact.WRITTEN_ANEW)).isEqualTo(at(200));
        assertThat(facts(EVERY_TICK, givenBack, true).get(Fact.WRITTEN_ANEW)).isEqualTo(at(200));
        assertThat(facts(EVERY_TICK, with(givenBack, Fact.SUCCEEDED, at(-60)), true)
                        .get(Fact.WRITTEN_ANEW))
                .isNull();
        assertThat(facts(EVERY_TICK, with(givenBack, Fact.SETTLED, at(-60)), true)
                        .get(Fact.WRITTEN_ANEW))
                .isNull();
        assertThat(facts(EVERY_TICK, with(BLANK, Fact.SETTLED, at(-60)), true).get(Fact.WRITTEN_ANEW))
                .isEqualTo(at(200));
        assertThat(facts(EVERY_TICK, with(OTHER_SCHEDULE, Fact.WRITTEN_ANEW, at(0)), true)
                        .get(Fact.WRITTEN_ANEW))
                .isEqualTo(at(0));
        assertThat(facts(EVERY_TICK, ofFormatOne, false).get(Fact.WRITTEN_ANEW)).isEqualTo(at(300));
        assertThat(facts(EVERY_TICK, ofFormatOne, true).get(Fact.WRITTEN_ANEW)).isNull();
        assertThat(facts(EVERY_TICK, OTHER_SCHEDULE, true).get(Fact.WRITTEN_ANEW))
                .isNull();
    }

    @Test
    void onlyADeployTakesEveryTickAway() {
        Ledger everyTick = note(EVERY_TICK, BLANK, true).ledger();

        assertThat(facts(JOB, everyTick, true).get(Fact.EVERY_TICK_SINCE)).isNull();
        assertThat(facts(JOB, everyTick, false).get(Fact.EVERY_TICK_SINCE)).isEqualTo(at(200));
    }

    @Test
    void addingRetriesDoesNotRetryWhatHadAlreadyEnded() {
        LockSpec rerun = RETRIED.withRerunAbandoned(true);

        assertThat(facts(RETRIED, ran(JOB, FAILED), true).has(Fact.GAVE_UP)).isTrue();
        assertThat(facts(RETRIED, ran(JOB, SUCCEEDED), true).has(Fact.GAVE_UP)).isFalse();
        assertThat(facts(rerun, ran(JOB, SHUT_DOWN), true).has(Fact.GAVE_UP)).isFalse();
        assertThat(facts(RETRIED, with(ran(JOB, FAILED), Fact.RETRIES, true), true)
                        .has(Fact.GAVE_UP))
                .isFalse();
    }

    @Test
    void aNewFollowerTakesUpOnlyWhatItsLeaderEndedSince() {
        Ledger running = started(JOB, BLANK, 180, 180);

        assertThat(firstFollowed(ended(JOB, running, SUCCEEDED, 199))).isEmpty();
        assertThat(firstFollowed(ended(JOB, running, SUCCEEDED, 200))).contains(at(180));
        assertThat(firstFollowed(ended(JOB, started(JOB, ran(JOB, SUCCEEDED), 180, 180), FAILED, 200)))
                .isEmpty();
        assertThat(firstFollowed(BLANK)).isEmpty();
    }

    @Test
    void anEntryThatLeftItsListComesBackAsANewSchedule() {
        Ledger gone = note(JOB, BLANK, true).ledger().unscheduled();

        assertThat(gone.isUnscheduled()).isTrue();
        assertThat(note(JOB, gone, true).ledger().isUnscheduled()).isFalse();
    }

    private static Optional<Instant> firstFollowed(Ledger leader) {
        Plan follower = new Plan(JOB, Plan.Kind.WHOLE, List.of(), "leader", true);
        Situation situation = situation(BLANK, leader);
        return Following.due(
                        situation.with(Deployment.of(follower, situation, true).ledger()))
                .map(Due::tick);
    }

    private static State facts(LockSpec spec, Ledger ledger, boolean firstTime) {
        return note(spec, ledger, firstTime).ledger().state();
    }

    private static Step.Note note(LockSpec spec, Ledger ledger, boolean firstTime) {
        return Deployment.of(
                new Plan(spec, Plan.Kind.WHOLE, List.of(EACH_MINUTE), null, true), situation(ledger, null), firstTime);
    }

    /** Deployed at 200 s, and deciding at 300 s. */
    private static Situation situation(Ledger ledger, Ledger leader) {
        return new Situation(ledger, leader, at(300), at(300), at(200), at(200), null, at(200));
    }
}
