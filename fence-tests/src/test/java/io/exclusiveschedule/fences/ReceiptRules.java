package io.exclusiveschedule.fences;

import static io.exclusiveschedule.Outcome.FAILED;
import static io.exclusiveschedule.Outcome.LOST;
import static io.exclusiveschedule.Outcome.SUCCEEDED;
import static io.exclusiveschedule.Outcome.TIMED_OUT;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.Receipt;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.transaction.support.TransactionTemplate;

/** Which transactions leave a receipt, and what the next holder makes of it. */
abstract class ReceiptRules extends FencedSchedule {

    @ParameterizedTest
    @ValueSource(strings = {"retried", "retried-keys", "owing", "owing-keys"})
    void promise8_aNodeThatDiesAfterTheCommitLeavesOnlyTheSuccessToBeRecorded(String job) {
        only(job);
        schedule.crashNextRun(job);
        passNights(2);

        assertThat(books.entries()).isEqualTo(nights(1, 2));
        assertThat(script.calls).hasSize(2);
        assertThat(outcomes(job)).containsExactly(LOST, SUCCEEDED, SUCCEEDED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"retried", "retried-keys"})
    void promise8_aCallbackThatThrowsAfterTheCommitIsReportedAndRepeatsNothing(String job) {
        only(job);
        script.next(FencedSchedule::failAfterCommit);
        passNights(1);

        assertThat(books.entries()).isEqualTo(nights(1));
        assertThat(script.calls).hasSize(1);
        assertThat(outcomes(job)).containsExactly(FAILED, SUCCEEDED);
        assertThat(schedule.runs(job).get(0).failure().orElseThrow()).hasMessage("as scripted");
    }

    @ParameterizedTest
    @ValueSource(strings = {"retried", "retried-keys"})
    void promise8_aCommitWhoseReplyWasLostIsNotRepeated(String job) {
        only(job);
        script.next(() -> script.loseNextCommitReply.set(true));
        passNights(1);

        assertThat(books.entries()).isEqualTo(nights(1));
        assertThat(outcomes(job)).containsExactly(FAILED, SUCCEEDED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"retried", "retried-keys"})
    void aTransactionThatRollsBackLeavesNoReceipt(String job) {
        only(job);
        script.next(FencedSchedule::fail);
        passNights(1);

        assertThat(books.entries()).isEqualTo(nights(1));
        assertThat(script.calls).hasSize(2);
    }

    @Test
    void promise8_retryableCannotCommitASecondTime() {
        only("retryable");
        script.next(FencedSchedule::failAfterCommit);
        passNights(1);

        assertThat(books.entries()).isEqualTo(nights(1));
        assertThat(schedule.runs("retryable").get(0).failure().orElseThrow())
                .hasMessageContaining("has committed once already");
        assertThat(outcomes("retryable")).containsExactly(FAILED, SUCCEEDED);
    }

    @Test
    void promise8_norByACheckedExceptionInItsSecondCall() {
        only("retryable");
        script.next(FencedSchedule::failAfterCommit, ReceiptRules::throwChecked);
        passNights(1);

        assertThat(script.calls).hasSize(2);
        assertThat(books.entries()).isEqualTo(nights(1));
    }

    @Test
    void retryableCommitsAfterACallThatRolledBack() {
        only("retryable");
        script.next(FencedSchedule::fail);
        passNights(1);

        assertThat(books.entries()).isEqualTo(nights(1));
        assertThat(outcomes("retryable")).containsExactly(SUCCEEDED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "plain-keys"})
    void promise8_anOperatorsRetryFindsTheReceipt(String job) {
        only(job);
        script.next(FencedSchedule::failAfterCommit);
        passNights(1);

        assertThat(scheduler.job(job).retry().started()).isTrue();
        schedule.advance(Duration.ofMinutes(1));

        assertThat(books.entries()).isEqualTo(nights(1));
        assertThat(outcomes(job)).containsExactly(FAILED, SUCCEEDED);
    }

    @Test
    void promise8_runningAKeyedJobByHandRepeatsTheTickOnlyForKeysWithoutAReceipt() {
        only("plain-keys");
        passNights(1);
        script.setKeys("a", "b");

        scheduler.job("plain-keys").runNow();
        schedule.advance(Duration.ofMinutes(1));

        assertThat(script.calls).extracting(call -> call.key().orElseThrow()).containsExactly("a", "b");
        assertThat(books.entries()).isEqualTo(nights(1, 1));
        assertThat(scheduler.job("plain-keys").runNow().toString()).contains("nothing to do", "backfill");
    }

    @Test
    void promise8_keysThatAreClaimedTogetherEachFindTheirOwnReceipt() {
        only("plain-keys");
        script.setKeys("a", "b", "c");
        script.next(FencedSchedule::failAfterCommit, FencedSchedule::fail, FencedSchedule::failAfterCommit);
        passNights(1);

        scheduler.job("plain-keys").retry();
        schedule.advance(Duration.ofMinutes(1));

        assertThat(books.entries()).isEqualTo(nights(1, 1, 1));
        assertThat(script.calls).hasSize(4);
        assertThat(script.calls.get(3).key()).isEqualTo(script.calls.get(1).key());
    }

    @Test
    void aBackfillRepeatsATickThatHasAReceiptAndLeavesTheReceiptAsItWas() {
        only("retried");
        schedule.crashNextRun("retried");
        schedule.advanceTo(night(1));

        scheduler.job("retried").backfill(night(0), night(0));
        schedule.advance(Duration.ofHours(1));
        scheduler.job("retried").backfill(night(1), night(1));
        passNights(1);

        assertThat(books.entries()).containsExactlyInAnyOrderElementsOf(nights(0, 1, 1, 2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"retried", "retried-keys"})
    void aRunThatWasToldToStopRollsBackIfItsTickRunsAgainByItself(String job) {
        only(job);
        script.next(this::outlastMaxRunTime);
        passNights(1);

        assertThat(script.calls).hasSize(2);
        assertThat(books.entries()).isEqualTo(nights(1));
        assertThat(outcomes(job)).containsExactly(TIMED_OUT, SUCCEEDED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "plain-keys"})
    void otherwiseItCommitsWhatItHasDoneAndLeavesTheRestToARetry(String job) {
        only(job);
        script.next(this::outlastMaxRunTime);
        passNights(1);
        assertThat(books.entries()).isEqualTo(nights(1));

        scheduler.job(job).retry();
        schedule.advance(Duration.ofMinutes(1));

        assertThat(books.entries()).isEqualTo(nights(1, 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"retried", "retried-keys"})
    void aCommitAfterACheckedExceptionOrUnderNoRollbackForLeavesNoReceipt(String job) {
        only(job);
        script.next(ReceiptRules::throwChecked, () -> {}, () -> {
            throw new ArithmeticException();
        });
        passNights(2);

        assertThat(books.entries()).isEqualTo(nights(1, 1, 2, 2));
        assertThat(outcomes(job)).containsExactly(FAILED, SUCCEEDED, FAILED, SUCCEEDED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"retried", "retried-keys"})
    void aRequiresNewTransactionLeavesNoReceipt(String job) {
        only(job);
        script.next(() -> {
            inNewTransaction(() -> books.add("audit"));
            fail();
        });
        passNights(1);

        assertThat(books.entries()).containsExactly(night(1).toString(), "audit");
    }

    @Test
    void norDoesATemplateANestedCallOrANestedJob() {
        only("bare");
        script.otherwise(() -> {
            new TransactionTemplate(manager).executeWithoutResult(transaction -> books.add("template"));
            jobs.partOfBare();
            jobs.other();
        });
        schedule.crashNextRun("bare");
        passNights(1);

        assertThat(books.entries()).containsExactly("other", "other", "part", "part", "template", "template");
    }

    @Test
    void aReadOnlyMethodHasNoReceipt() {
        only("read-only");
        schedule.crashNextRun("read-only");
        passNights(1);

        assertThat(script.calls).hasSize(2);
    }

    @Test
    void aReceiptFromTheFutureStopsTheJobRatherThanPassForItsSuccess() {
        Fence fence = fence();
        only("plain");
        fence.raise("plain", 1);
        try (Fence.Scope scope = fence.guard("plain", 1, () -> {})) {
            new TransactionTemplate(manager)
                    .executeWithoutResult(transaction ->
                            scope.expect(new Fence.OwnTransaction(transaction, new Receipt(night(9), night(9)))));
        }
        schedule.advanceTo(night(1).plusSeconds(1));

        assertThat(outcomes("plain")).isEmpty();
    }

    @Test
    void theEntriesOfAKeyThatHasLeftAreSweptWithItsRecord() {
        only("plain-keys");
        script.setKeys("stays", "leaves");
        script.otherwise(() -> Lease.current().checkpoint("done"));
        passNights(1);
        script.setKeys("stays");

        passNights(6);
        assertThat(books.fenceNames())
                .filteredOn(name -> name.endsWith("/leaves"))
                .hasSize(2);

        passNights(2);
        assertThat(books.fenceNames()).hasSize(2).allMatch(name -> name.endsWith("/stays"));
    }

    @Test
    void soAreThoseOfAnIdleDynamicNameAndNoOthersThatBeginLikeIt() {
        Fence fence = fence();
        only("none");
        fence.raise("export-of-another-store", 1);
        jobs.export("idle");
        jobs.export("busy");
        passNights(5);
        jobs.export("busy");
        passNights(3);

        assertThat(books.fenceNames())
                .filteredOn(name -> name.startsWith("export"))
                .containsExactlyInAnyOrder("export-busy", "export-of-another-store");
    }

    private void outlastMaxRunTime() {
        time.advance(Duration.ofSeconds(61));
        assertThat(Lease.current().shouldStop()).isTrue();
        // A job that looks at the flag, and returns.
        Thread.interrupted();
    }

    private static void throwChecked() throws IOException {
        throw new IOException("as scripted");
    }
}
