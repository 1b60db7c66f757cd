package io.exclusiveschedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.internal.lease.Admitted;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.record.Due;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Step;
import io.exclusiveschedule.internal.schedule.ClusterScheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a node asks of its fence. */
class FenceCallsTest extends RunnerFixture {

    private static final LockSpec FENCED = JOB.withFenced(true);

    private final Map<String, Long> entries = new HashMap<>();
    private final List<String> raisedAlone = new ArrayList<>();
    private Function<Map<String, Long>, Map<String, Receipt>> together = tokens -> Map.of();

    @Test
    void onlyTheKeysThatARaiseOfManyLeftOutAreRaisedAlone() {
        Receipt done = new Receipt(workers.instant(), workers.instant());
        together = tokens -> Map.of(nameOf("a"), done, nameOf("b"), Receipt.NONE);

        List<Admitted> runs = begin("a", "b", "c");

        assertThat(raisedAlone).containsExactly(nameOf("c"));
        assertThat(runs).map(key -> key.run().lease().isDoneAlready()).containsExactly(true, false, false);
    }

    @Test
    void ifThatFailsEveryKeyIsGivenBackWithoutWaitingForTheFenceAgain() {
        together = tokens -> {
            throw new LockStoreException("no answer");
        };

        assertThat(begin("a", "b")).map(Admitted::skipped).containsOnly(SkipReason.STORE_FAILURE);

        assertThat(raisedAlone).isEmpty();
        assertThat(records.read(List.of(nameOf("a"), nameOf("b"))).records().values())
                .map(record -> record.lease().outcome())
                .containsExactly(Outcome.NOT_STARTED, Outcome.NOT_STARTED);
    }

    @Test
    void whereTheStoreExpiresRecordsTheEntriesOfNamesThatHaveNoneAreSwept() {
        LockProvider expiring = new RecordsOf(records) {
            @Override
            public boolean expiresIdleRecords() {
                return true;
            }
        };
        Leases node = builder().provider(expiring).fence(new Entries()).build(workers);
        ClusterScheduler unused = new ClusterScheduler(node);
        LockSpec exports = LockSpec.named("export-#{#id}").withFenced(true);
        Stream.of(exports.withDynamicName("export-expired"), exports.withDynamicName("export-kept"), FENCED)
                .forEach(lock -> node.run(lock, () -> {}));
        records.delete("export-expired");
        records.delete("job");

        workers.advance(Duration.ofDays(6));
        assertThat(entries).hasSize(3);

        workers.advance(Duration.ofDays(2));
        assertThat(entries).containsOnlyKeys("export-kept", "job");
    }

    private List<Admitted> begin(String... keys) {
        Instant now = workers.instant();
        Map<LockSpec, Step.Start> wanted = new LinkedHashMap<>();
        for (String key : keys) {
            LockSpec lock = FENCED.withKey(key);
            wanted.put(lock, Step.Start.of(lock, Ledger.blank(lock.name(), lock.job()), now, Due.Cause.TICK, now));
        }
        return builder().fence(new Entries()).build(workers).claim(wanted).stream()
                .map(answer -> answer.begin())
                .toList();
    }

    private static String nameOf(String key) {
        return FENCED.withKey(key).name();
    }

    private final class Entries extends CompositeFence {

        @Override
        protected List<Fence> parts() {
            return List.of();
        }

        @Override
        public Optional<Receipt> raise(String name, long token) {
            raisedAlone.add(name);
            entries.put(name, token);
            return Optional.of(Receipt.NONE);
        }

        @Override
        public Map<String, Receipt> raiseTogether(Map<String, Long> tokens) {
            return together.apply(tokens);
        }

        @Override
        public void sweep(long belowToken, Function<String, List<String>> unwanted) {
            Map.copyOf(entries).forEach((name, token) -> {
                if (token < belowToken) {
                    unwanted.apply(name).forEach(entries::remove);
                }
            });
        }
    }
}
