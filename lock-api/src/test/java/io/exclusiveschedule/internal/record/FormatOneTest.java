package io.exclusiveschedule.internal.record;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.StoreSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a writer of format 1 does to a record that already has a state, as in a rolling deploy or after a rollback. */
class FormatOneTest {

    private static final Instant TICK = Instant.parse("2026-01-05T02:00:00Z");
    private static final Instant NEXT = TICK.plusSeconds(60);
    private static final Instant LATER = TICK.plusSeconds(600);
    private static final LockSpec JOB = LockSpec.named("job").withRetryAfter(Duration.ofSeconds(1));
    private static final State RUNNING =
            State.parse("job", null).with(Fact.TICK, TICK).with(Fact.ATTEMPT, 1);
    private static final State FAILED = RUNNING.with(Fact.OUTCOME, Outcome.FAILED);

    @Test
    void itsSuccessEndsTheRetriesThatTheStateStillOwes() {
        Ledger ledger = read(record(FAILED, "old", TICK, 2, Outcome.SUCCEEDED));

        assertThat(ledger.outcome(LATER)).isEqualTo(Outcome.SUCCEEDED);
        assertThat(Due.ofLatest(JOB, ledger, null, LATER, LATER)).isEmpty();
        assertThat(ledger.state().get(Fact.WINDOW)).isEqualTo(TICK);
    }

    @Test
    void itsNewerTickTakesThePlaceOfTheStates() {
        Ledger ledger = read(record(FAILED.with(Fact.FAILURES, 5), "old", NEXT, 1, Outcome.FAILED));

        assertThat(Due.ofLatest(JOB, ledger, null, LATER, LATER).map(Due::tick)).contains(NEXT);
    }

    @Test
    void itsStopAndItsForcedReleaseHoldForTheTick() {
        assertThat(read(record(RUNNING, "new", TICK, 1, null)).isStopped()).isFalse();
        assertThat(read(record(RUNNING, "new", TICK, 1, null).withStopRequested(true))
                        .isStopped())
                .isTrue();
        assertThat(read(record(RUNNING, "new", TICK, 1, Outcome.FORCED)).isStopped())
                .isTrue();
    }

    @Test
    void itsResumeEndsThePause() {
        State paused = FAILED.with(Fact.PAUSED_AT, TICK).with(Fact.PAUSED_BY, "alice");

        assertThat(read(record(paused, "new", TICK, 1, Outcome.FAILED)).state().get(Fact.PAUSED_BY))
                .isNull();
    }

    @Test
    void aTickThatWaitedForItsRerunIsStillOwed() {
        String owner = "old-after-" + NEXT.minusMillis(1).toEpochMilli();

        assertThat(read(record(FAILED, owner, TICK, 2, Outcome.SUCCEEDED)).settledThrough())
                .isBefore(NEXT);
        assertThat(read(record(FAILED, "old", NEXT.minusSeconds(1), 1, Outcome.SUCCEEDED))
                        .settledThrough())
                .isAfter(NEXT);
    }

    @Test
    void itsRoundIsARound() {
        assertThat(read(record(FAILED, "round-old", NEXT, 1, null)).isRound()).isTrue();
    }

    @Test
    void itsEarlierAttemptsEndedAsTheLatestDid() {
        State failed = read(record(RUNNING, "old", NEXT, 3, Outcome.FAILED)).state();
        State open = read(record(RUNNING, "old", NEXT, 3, null)).state();

        assertThat(failed.count(Fact.FAILURES)).isEqualTo(2);
        assertThat(failed.has(Fact.ASKED)).isFalse();
        assertThat(open.count(Fact.CRASHES)).isEqualTo(2);
    }

    @Test
    void itsDirectCallLeavesOnlyTimesToTellHowTheTickEnded() {
        State succeeded = afterCall(record(RUNNING, "old", NEXT, 1, Outcome.SUCCEEDED), NEXT);
        State failed = afterCall(record(RUNNING, "old", NEXT, 1, Outcome.FAILED), TICK);

        assertThat(succeeded.get(Fact.SUCCEEDED)).isEqualTo(NEXT);
        assertThat(succeeded.has(Fact.GAVE_UP)).isFalse();
        assertThat(failed.get(Fact.OUTCOME)).isEqualTo(Outcome.FAILED);
        assertThat(failed.get(Fact.SUCCEEDED)).isEqualTo(TICK);
        assertThat(failed.has(Fact.GAVE_UP)).isTrue();
        assertThat(afterCall(record(RUNNING, "old", NEXT, 3, null), TICK).count(Fact.CRASHES))
                .isEqualTo(2);
    }

    private static State afterCall(LockRecord record, Instant succeededAt) {
        var call = new LockRecord.LeasePart(8, "call", "node", LATER, LATER, LATER, LATER, Outcome.FAILED, succeededAt);
        return read(record.withRuns(call, record.schedule())).state();
    }

    private static Ledger read(LockRecord record) {
        return Ledger.in(new StoreSnapshot(LATER, Map.of("job", record)), "job", "job");
    }

    /** An attempt that began at its tick, and ended two minutes later if it has an outcome. */
    private static LockRecord record(State state, String owner, Instant tick, int attempt, Outcome outcome) {
        Instant end = outcome == null ? null : tick.plusSeconds(120);
        return new LockRecord(
                "job",
                "job",
                new LockRecord.LeasePart(
                        7,
                        owner,
                        "node",
                        tick,
                        tick.plusSeconds(120),
                        tick,
                        end,
                        outcome,
                        outcome == Outcome.SUCCEEDED ? end : null),
                new LockRecord.SchedulePart(tick, 7, "node", tick, end, attempt),
                false,
                false,
                end,
                state.text(),
                null);
    }
}
