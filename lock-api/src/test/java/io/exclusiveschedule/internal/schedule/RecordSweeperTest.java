package io.exclusiveschedule.internal.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.internal.lease.LeasesBuilder;
import io.exclusiveschedule.internal.lease.ManualWorkers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RecordSweeperTest {

    private static final Instant NOW = Instant.parse("2026-03-01T00:00:00Z");
    private static final LockSpec JOB =
            LockSpec.named("billing").withEveryTick(true).withCatchUpWithin(Duration.ofDays(30));

    private final ManualWorkers time = new ManualWorkers(NOW, 0);
    private final InMemoryLockProvider store = new InMemoryLockProvider(time::instant);

    @Test
    void aKeyThatWasListedButNeverRanStaysForAsLongAsItsTickIsOwed() {
        String owing = key("owing", "listed=" + NOW.minus(Duration.ofDays(29)).toEpochMilli());
        String gone = key("gone", "listed=" + NOW.minus(Duration.ofDays(31)).toEpochMilli());
        String damaged = key("damaged", "listed=yesterday");

        new RecordSweeper(new LeasesBuilder().provider(store).build(time)).sweepKeys(JOB, NOW, Set::of);
        time.advance(Duration.ofSeconds(1));

        assertThat(store.read(List.of(owing, gone, damaged)).records()).containsOnlyKeys(owing);
    }

    private String key(String key, String state) {
        String name = RecordNames.ofKey(JOB.job(), key);
        store.replace(null, LockRecord.blank(name, JOB.job()).withState(state));
        return name;
    }
}
