package io.exclusiveschedule.internal.record;

import static io.exclusiveschedule.Outcome.FAILED;
import static io.exclusiveschedule.internal.record.Ledgers.JOB;
import static io.exclusiveschedule.internal.record.Ledgers.at;
import static io.exclusiveschedule.internal.record.Ledgers.ran;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.RecordsOf;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RecordsTest {

    private final InMemoryLockProvider store = new InMemoryLockProvider(() -> at(0));
    private final Records records = new Records(store);

    @Test
    void aRuleIsWrittenOnlyIfItChangesSomething() {
        assertThat(records.apply("job", "job", (ledger, now) -> ledger).happened())
                .isFalse();
        assertThat(store.read(List.of("job")).records()).isEmpty();

        assertThat(records.apply("job", "job", RecordsTest::countUp).happened()).isTrue();
        assertThat(count()).isEqualTo(1);
    }

    @Test
    void aRuleThatLosesARaceIsAppliedAgainToWhatWon() {
        List<Integer> seen = new ArrayList<>();

        records.apply("job", "job", (ledger, now) -> {
            seen.add(ledger.state().count(Fact.GOOD_ROUNDS));
            if (seen.size() == 1) {
                records.write(ledger.with(ledger.state().with(Fact.GOOD_ROUNDS, 5)));
            }
            return countUp(ledger, now);
        });

        assertThat(seen).containsExactly(0, 5);
        assertThat(count()).isEqualTo(6);
    }

    @Test
    void aWriteThatTheClientRepeatedIsNotAppliedTwice() {
        Records repeating = new Records(new RecordsOf(store) {
            @Override
            public boolean replace(LockRecord expected, LockRecord replacement) {
                super.replace(expected, replacement);
                return super.replace(expected, replacement);
            }
        });

        assertThat(repeating.apply("job", "job", RecordsTest::countUp).happened())
                .isTrue();
        assertThat(count()).isEqualTo(1);
    }

    @Test
    void aStoreThatTakesNoWriteIsGivenUp() {
        List<LockRecord> tries = new ArrayList<>();
        Records refusing = new Records(new RecordsOf(store) {
            @Override
            public boolean replace(LockRecord expected, LockRecord replacement) {
                return !tries.add(replacement);
            }
        });

        assertThatThrownBy(() -> refusing.apply("job", "job", RecordsTest::countUp))
                .isInstanceOf(LockStoreException.class)
                .hasMessageContaining("\"job\" changed 100 times");
        assertThat(tries).hasSize(100);
    }

    @Test
    void aVisitEndsWhenTheVisitorHasEnough() {
        Stream.of("job-a", "job-b", "job-c").forEach(name -> store.replace(null, LockRecord.blank(name, "job")));
        List<String> visited = new ArrayList<>();

        records.visit("job", "job-", (record, now) -> visited.add(record.name()) && visited.size() < 2);

        assertThat(visited).hasSize(2);
    }

    @Test
    void aPauseOfFormatOneHasTheAuthorInItsSibling() {
        store.replace(null, LockRecord.blank("job", "job").withPaused(true));

        sibling("paused", "0:note", "operator", -5);
        assertThat(read().get(Fact.PAUSED_BY)).isEqualTo("operator");
        assertThat(read().get(Fact.PAUSED_AT)).isEqualTo(at(-5));

        sibling("paused", "0:note", "(anonymous)", -5);
        assertThat(read().get(Fact.PAUSED_BY)).isNull();

        sibling("paused", "7:of-an-earlier-pause", "operator", -5);
        assertThat(read().get(Fact.PAUSED_AT)).isNull();
    }

    @Test
    void aDeploymentOfFormatOneIsInItsSiblings() {
        LockRecord failed = ran(JOB, FAILED).record();
        store.replace(
                null, new LockRecord("job", "job", failed.lease(), failed.schedule(), false, false, at(1), null, null));

        sibling("schedule", "fingerprint", "node", -60);
        sibling("retries", "owner", "node", 1);
        assertThat(read().get(Fact.SCHEDULE)).isEqualTo("fingerprint");
        assertThat(read().get(Fact.SCHEDULE_SINCE)).isEqualTo(at(-60));
        assertThat(read().has(Fact.RETRIES)).isTrue();

        sibling("retries", "owner", "node", 2);
        assertThat(read().has(Fact.RETRIES)).as("deployed after the failure").isFalse();
    }

    private void sibling(String kind, String owner, String node, long time) {
        String name = RecordNames.reserved(kind, "job");
        var lease = new LockRecord.LeasePart(1, owner, node, at(time), at(time), at(time), null, null, null);
        store.delete(name);
        store.replace(null, LockRecord.blank(name, "job").withRuns(lease, null));
    }

    private State read() {
        return Ledger.in(records.read(List.of("job")), "job", "job").state();
    }

    private int count() {
        return read().count(Fact.GOOD_ROUNDS);
    }

    private static Ledger countUp(Ledger ledger, Instant now) {
        return ledger.with(ledger.state().with(Fact.GOOD_ROUNDS, ledger.state().count(Fact.GOOD_ROUNDS) + 1));
    }
}
