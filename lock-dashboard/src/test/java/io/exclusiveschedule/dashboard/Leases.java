package io.exclusiveschedule.dashboard;

import static io.exclusiveschedule.dashboard.Shop.HOSTILE;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.spring.ExclusiveScheduler;
import io.exclusiveschedule.spring.JobHandle;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.support.CronTrigger;

/** Records as another node would have left them. */
final class Leases {

    private Leases() {}

    static LockRecord heldBy(String node, Duration forSoLong, LockRecord record) {
        return leased(record, node, now().minus(forSoLong), now().plus(Duration.ofHours(1)));
    }

    static LockRecord leftByDead(String node, LockRecord record) {
        return leased(record, node, now().minusSeconds(30), now().minusSeconds(1));
    }

    private static LockRecord leased(LockRecord record, String node, Instant from, Instant until) {
        long token = record.lease() == null ? 1 : record.lease().token() + 1;
        return record.withRuns(
                new LockRecord.LeasePart(token, "owner", node, from, until, from, null, null, null), record.schedule());
    }

    static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS);
    }
}
