package io.exclusiveschedule.fences;

import static io.exclusiveschedule.Outcome.FAILED;
import static io.exclusiveschedule.Outcome.LOST;
import static io.exclusiveschedule.Outcome.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockSpec;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.scheduling.support.CronTrigger;

/** Checkpoints. A test of a database extends this, and so takes all the rules. */
abstract class CheckpointRules extends WindowRules {

    @ParameterizedTest
    @ValueSource(strings = {"bare", "retried", "retried-keys"})
    void eachChunkCommitsOnceAndTheTransactionAroundThemCommitsToo(String job) {
        only(job);
        script.next(() -> workInChunks(2), () -> workInChunks(0), () -> workInChunks(0));
        passNights(2);

        assertThat(outcomes(job)).containsExactly(FAILED, SUCCEEDED, SUCCEEDED);
        assertThat(chunks()).containsExactly("chunk 1", "chunk 1", "chunk 2", "chunk 2", "chunk 3", "chunk 3");
    }

    @Test
    void eachKeyHasACheckpointOfItsOwn() {
        only("retried-keys");
        script.setKeys("a", "b");
        script.next(() -> workInChunks(3));
        script.otherwise(() -> workInChunks(0));
        passNights(1);

        assertThat(chunks()).containsExactly("chunk 1", "chunk 1", "chunk 2", "chunk 2", "chunk 3", "chunk 3");
    }

    @Test
    void aDirectCallNeitherSeesNorMovesTheCheckpointOfATick() throws Exception {
        only("retried");
        script.next(() -> workInChunks(2));
        script.otherwise(() -> workInChunks(0));
        schedule.advanceTo(night(1).plusSeconds(60));

        jobs.retried();
        schedule.advance(Duration.ofHours(1));

        assertThat(chunks()).containsExactly("chunk 1", "chunk 1", "chunk 2", "chunk 2", "chunk 3", "chunk 3");
    }

    @Test
    void aRunTimeScheduleGetsExactlyOnceFromACheckpoint() {
        only("given");
        LockSpec spec = LockSpec.named("given").withFenced(true).withRerunAbandoned(true);
        scheduler.schedule(spec, new CronTrigger(Jobs.NIGHTLY, ZoneOffset.UTC), () -> workInChunks(0));
        schedule.crashNextRun("given");
        passNights(1);

        assertThat(outcomes("given")).containsExactly(LOST, SUCCEEDED);
        assertThat(chunks()).containsExactly("chunk 1", "chunk 2", "chunk 3");
    }

    @Test
    void aStaleHoldersChunkIsRolledBackWithItsCheckpoint() throws Exception {
        Fence fence = fence();
        script.next(() -> {
            Lease lease = Lease.current();
            fence.raise(lease.name(), lease.token() + 1);
            assertThatThrownBy(() -> workInChunks(0)).hasMessageContaining("a newer holder has started");
            assertThat(lease.lastCheckpoint()).isEmpty();
        });
        jobs.bare();

        assertThat(script.calls).hasSize(1);
        assertThat(chunks()).isEmpty();
    }

    @Test
    void aCheckpointOfUpTo4000BytesComesBackAsItWas() throws Exception {
        script.next(() -> {
            Lease lease = Lease.current();
            for (String text : List.of("x".repeat(4_000), "😀".repeat(1_000), "", " '); --\\ $set ? ")) {
                inNewTransaction(() -> lease.checkpoint(text));
                assertThat(lease.lastCheckpoint()).contains(text);
            }
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> inNewTransaction(() -> lease.checkpoint("é".repeat(2_000) + "x")))
                    .withMessageContainingAll("\"bare\"", "4001 bytes", "last id");
            for (String text : List.of("a\0b", "\uD83D")) {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> inNewTransaction(() -> lease.checkpoint(text)))
                        .withMessageContaining("Base64");
            }
        });
        jobs.bare();

        assertThat(script.calls).hasSize(1);
    }

    @Test
    void outsideAFencedTransactionACheckpointIsRefusedWithTheCure() throws Exception {
        Runnable checkpoint = () -> Lease.current().checkpoint("1");
        script.otherwise(checkpoint::run);
        assertThatIllegalStateException().isThrownBy(jobs::bare).withMessageContaining("read-write transaction");
        assertThatIllegalStateException().isThrownBy(jobs::readOnly).withMessageContaining("read-write transaction");
        assertThatIllegalStateException().isThrownBy(jobs::unfenced).withMessageContaining("set fenced = true");

        script.next(() -> afterCommit(checkpoint));
        assertThatIllegalStateException().isThrownBy(jobs::plain).withMessageContaining("outside a fenced transaction");

        script.next(() -> {
            Lease lease = Lease.current();
            CompletableFuture.runAsync(() -> inNewTransaction(() -> lease.checkpoint("1")))
                    .join();
        });
        assertThatThrownBy(jobs::plain).hasMessageContaining("on the job's thread");
    }

    /** Three chunks. The one with this number fails after its checkpoint. */
    private void workInChunks(int failing) {
        Lease lease = Lease.current();
        // Takes the snapshot of the transaction around the chunks, if there is one, before they commit.
        books.entries();
        int done = lease.lastCheckpoint().map(Integer::parseInt).orElse(0);
        IntStream.rangeClosed(done + 1, 3)
                .forEach(chunk -> inNewTransaction(() -> {
                    books.add("chunk " + chunk);
                    lease.checkpoint(String.valueOf(chunk));
                    if (chunk == failing) {
                        fail();
                    }
                }));
    }

    private List<String> chunks() {
        return books.entries().stream()
                .filter(entry -> entry.startsWith("chunk"))
                .toList();
    }
}
