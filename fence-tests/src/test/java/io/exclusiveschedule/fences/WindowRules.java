package io.exclusiveschedule.fences;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.tuple;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.Window;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.scheduling.support.CronTrigger;

/** What receipts do for windows and for owed ticks. */
abstract class WindowRules extends ReceiptRules {

    @ParameterizedTest
    @ValueSource(strings = {"plain", "plain-keys"})
    void promise8_aWindowThatWasCommittedIsNotCoveredAgainThoughItsRunFailed(String job) {
        only(job);
        script.next(FencedSchedule::failAfterCommit, FencedSchedule::fail);
        passNights(3);

        assertThat(windows())
                .containsExactly(
                        Window.of(null, night(1)), Window.of(night(1), night(2)), Window.of(night(1), night(3)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "plain-keys"})
    void promise8_windowsJoinUpAcrossALostRecord(String job) {
        only(job);
        passNights(1);
        loseRecords(job);
        passNights(1);

        assertThat(windows()).containsExactly(Window.of(null, night(1)), Window.of(night(1), night(2)));
    }

    @Test
    void promise8_aDirectCallCommitsItsWindowAndLeavesTheTickAlone() throws Exception {
        only("plain");
        Instant noon = schedule.clock().instant();
        script.next(FencedSchedule::failAfterCommit);

        assertThatIllegalStateException().isThrownBy(jobs::plain);
        passNights(1);

        assertThat(windows()).containsExactly(Window.of(null, noon), Window.of(noon, night(1)));
        assertThat(books.entries()).containsExactly(night(1).toString(), "no tick");
    }

    @ParameterizedTest
    @ValueSource(strings = {"owing", "owing-keys"})
    void promise8_afterALostRecordTicksAreOwedFromTheReceipt(String job) {
        only(job);
        passNights(1);
        schedule.outage(Duration.ofDays(3));
        loseRecords(job);
        passNights(2);

        assertThat(books.entries()).isEqualTo(nights(1, 2, 3, 4, 5, 6));
        assertThat(windows()).isEqualTo(windowsOfNights(6));
    }

    @ParameterizedTest
    @ValueSource(strings = {"owing", "owing-keys"})
    void promise8_soAreThoseThatHadFailedWhenARunningNodeLostItsRecord(String job) {
        only(job);
        passNights(1);
        script.otherwise(FencedSchedule::fail);
        passNights(2);
        script.otherwise(() -> {});
        loseRecords(job);
        passNights(1);

        assertThat(books.entries()).isEqualTo(nights(1, 2, 3, 4));
    }

    @ParameterizedTest
    @ValueSource(strings = {"owing", "owing-keys"})
    void promise8_aRecordThatIsLostDuringARunCostsNoTickAndRepeatsNone(String job) {
        only(job);
        script.next(() -> {}, () -> loseRecords(job));
        passNights(4);

        assertThat(books.entries()).isEqualTo(nights(1, 2, 3, 4));
    }

    @Test
    void promise8_eachKeyResumesFromItsOwnReceiptAndANewOneFromNow() {
        only("owing-keys");
        script.setKeys("a", "b");
        passNights(1);
        script.otherwise(() -> Lease.current().key().filter("b"::equals).ifPresent(key -> fail()));
        passNights(2);
        script.clear();
        script.setKeys("a", "b", "c");
        loseRecords("owing-keys");
        passNights(1);

        assertThat(script.calls)
                .extracting(
                        call -> call.key().orElseThrow(), call -> call.tick().orElseThrow())
                .containsExactlyInAnyOrder(
                        tuple("a", night(4)),
                        tuple("b", night(2)),
                        tuple("b", night(3)),
                        tuple("b", night(4)),
                        tuple("c", night(4)));
    }

    @Test
    void promise8_aKeyThatLosesItsRecordAloneIsNotTakenForANewOne() {
        only("owing-keys");
        script.setKeys("a");
        passNights(1);
        script.otherwise(FencedSchedule::fail);
        passNights(2);
        script.otherwise(() -> {});
        store.delete(RecordNames.ofKey("owing-keys", "a"));
        passNights(1);

        assertThat(books.entries()).isEqualTo(nights(1, 2, 3, 4));
        assertThat(windows()).endsWith(Window.of(night(3), night(4)));
    }

    @Test
    void promise8_keysStayBehindWhenOnlyTheirJobLosesItsRecord() {
        only("owing-keys");
        passNights(1);
        script.otherwise(FencedSchedule::fail);
        passNights(2);
        script.otherwise(() -> {});
        store.delete("owing-keys");
        passNights(1);

        assertThat(books.entries()).isEqualTo(nights(1, 2, 3, 4));
    }

    @Test
    void promise8_aNewKeysOwnReceiptDoesNotUndoItsAbsence() {
        only("owing-keys");
        script.setKeys();
        passNights(1);
        script.setKeys("a");
        script.next(FencedSchedule::failAfterCommit);
        passNights(1);
        scheduler.job("owing-keys").skip(night(2), "a");
        script.setKeys();
        passNights(2);
        script.setKeys("a");
        passNights(1);

        assertThat(books.entries()).isEqualTo(nights(2, 5));
    }

    @Test
    void promise8_aKeyThatWasLeftOutSinceTheStoreWasLostOwesNothingForThat() {
        only("owing-keys");
        script.setKeys("a", "b");
        passNights(1);
        loseRecords("owing-keys");
        script.setKeys("a");
        passNights(2);
        script.clear();
        script.setKeys("a", "b");
        passNights(1);

        assertThat(script.calls).extracting(call -> call.tick().orElseThrow()).containsExactly(night(4), night(4));
    }

    @Test
    void aFencedRunTimeScheduleHasWindowsAndEveryTickButNoReceipt() {
        only("given");
        LockSpec spec =
                LockSpec.named("given").withFenced(true).withEveryTick(true).withCatchUpWithin(Duration.ofDays(30));
        scheduler.schedule(spec, new CronTrigger(Jobs.NIGHTLY, ZoneOffset.UTC), () -> {
            script.calls.add(Lease.current());
            inNewTransaction(
                    () -> books.add(Lease.current().tick().orElseThrow().toString()));
        });
        passNights(1);
        schedule.outage(Duration.ofDays(2));
        passNights(1);
        assertThat(windows()).isEqualTo(windowsOfNights(4));

        schedule.crashNextRun("given");
        passNights(1);
        assertThat(books.entries()).isEqualTo(nights(1, 2, 3, 4, 5, 5));
    }

    private List<Window> windows() {
        return script.calls.stream().map(Lease::window).toList();
    }

    private static List<Window> windowsOfNights(int last) {
        return IntStream.rangeClosed(1, last)
                .mapToObj(number -> Window.of(number == 1 ? null : night(number - 1), night(number)))
                .toList();
    }
}
