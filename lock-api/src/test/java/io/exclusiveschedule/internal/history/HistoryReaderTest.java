package io.exclusiveschedule.internal.history;

import static io.exclusiveschedule.Outcome.FAILED;
import static io.exclusiveschedule.Outcome.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryLimits;
import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Release;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class HistoryReaderTest {
    private static final LockSpec JOB = LockSpec.named("job").withLockAtMostFor(Duration.ofSeconds(100));
    private static final HistoryLimits LIMITS = HistoryLimits.defaults().withMaxSuccesses(5);

    private Instant now = Instant.parse("2026-01-05T00:00:00Z");
    private final InMemoryLockProvider store = new InMemoryLockProvider(() -> now);
    private final HistoryStore history = store.asHistory().orElseThrow();
    private final HistoryReader reader = new HistoryReader(store, history, LIMITS);

    private record Begun(LockRequest request, HistoryEntry entry) {}

    @Test
    void aRunIsRunningWhileItsLeaseLastsAndLostAfterwards() {
        begin(JOB);
        pass(99);
        assertThat(states()).containsExactly("RUNNING");
        assertThat(states("LOST")).isEmpty();

        pass(1);
        assertThat(states()).containsExactly("LOST");
        assertThat(states("LOST")).containsExactly("LOST");
        assertThat(states("RUNNING")).isEmpty();
        assertThat(reader.recent(List.of("job"), 5).get("job"))
                .map(HistoryRun::state)
                .containsExactly("LOST");
    }

    @Test
    void untilTheEndIsWrittenTheRecordSaysHowTheRunEnded() {
        Begun run = begin(JOB);
        pass(60);
        store.release(List.of(Release.of(run.request(), FAILED)));

        assertThat(reader.page("job", Set.of("FAILED"), 5, null).runs())
                .containsExactly(new HistoryRun(run.entry().withEnd(FAILED, now), FAILED));
    }

    @Test
    void aLongRunWhoseSuccessorHasJustBegunIsNotLostBeforeItsEndCanHaveBeenWritten() {
        Begun run = begin(JOB);
        pass(60);
        store.release(List.of(Release.of(run.request(), SUCCEEDED)));
        begin(JOB);

        pass(4);
        assertThat(states()).containsExactly("RUNNING", "RUNNING");
        pass(1);
        assertThat(states()).containsExactly("RUNNING", "LOST");
    }

    @Test
    void aLostRunShowsAlthoughTheJobStartsAnotherEverySecond() {
        begin(JOB);
        pass(100);
        for (int i = 0; i < 7; i++) {
            run(JOB, SUCCEEDED);
        }

        assertThat(states("LOST")).containsExactly("LOST");
    }

    @Test
    void aRunWhoseRecordIsGoneIsLost() {
        begin(JOB);
        store.delete("job");
        pass(6);

        assertThat(states()).containsExactly("LOST");
    }

    @Test
    void aKeyShowsOnlyOnceItHasNotSucceeded() {
        run(JOB.withKey("broken"), FAILED);
        begin(JOB.withKey("dies"));
        store.release(List.of(Release.of(begin(JOB.withKey("fine")).request(), SUCCEEDED)));
        assertThat(states()).containsExactly("FAILED");

        pass(100);
        assertThat(states()).containsExactly("LOST", "FAILED");
        assertThat(reader.recent(List.of("job"), 5).get("job")).isEmpty();
    }

    @Test
    void aPageIsFilledFromBehindManyRunningKeys() {
        run(JOB, FAILED);
        for (int i = 0; i < 100; i++) {
            begin(JOB.withKey("key " + i));
        }

        HistoryPage page = reader.page("job", Set.of(), 1, null);

        assertThat(page.runs()).map(HistoryRun::state).containsExactly("FAILED");
        assertThat(page.nextCursor()).isNull();
    }

    @Test
    void theTimesOfPagesJoinUp() {
        for (int i = 0; i < 6; i++) {
            run(JOB, SUCCEEDED);
        }

        HistoryPage first = reader.page("job", Set.of(), 3, null);
        HistoryPage second = reader.page("job", Set.of(), 2, first.nextCursor());

        assertThat(first.through()).isEqualTo(now);
        assertThat(second.through()).isEqualTo(first.after()).isAfter(second.after());
    }

    @Test
    void whatIsTooOldIsGoneBeforeItIsPruned() {
        run(JOB, FAILED);
        now = now.plus(LIMITS.maxAge());

        assertThat(states()).isEmpty();
        assertThat(reader.recent(List.of("job"), 5).get("job")).isEmpty();
    }

    @Test
    void aCursorThatIsNoneOfItsOwnIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> reader.page("job", Set.of(), 5, "' OR 1=1"))
                .withMessageContaining("nextCursor");
    }

    private void pass(int seconds) {
        now = now.plusSeconds(seconds);
    }

    private Begun begin(LockSpec spec) {
        LockRequest request = LockRequest.of(spec, UUID.randomUUID().toString(), "node");
        long token = ((Acquisition.Granted)
                        store.claim(List.of(Claim.direct(request))).get(0))
                .token();
        HistoryEntry entry = HistoryEntry.started(spec.job(), spec.name(), token, "node", now)
                .withKey(spec.key().orElse(null));
        history.write(List.of(entry), LIMITS);
        return new Begun(request, entry);
    }

    private void run(LockSpec spec, Outcome outcome) {
        Begun run = begin(spec);
        store.release(List.of(Release.of(run.request(), outcome)));
        history.write(List.of(run.entry().withEnd(outcome, now)), LIMITS);
        pass(1);
    }

    private List<String> states(String... wanted) {
        return reader.page("job", Set.of(wanted), 50, null).runs().stream()
                .map(HistoryRun::state)
                .toList();
    }
}
