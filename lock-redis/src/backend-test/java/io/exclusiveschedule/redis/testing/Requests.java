package io.exclusiveschedule.redis.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordPage;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.redis.RedisLockSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** Short ways to ask for a lock, with limits that a busy machine does not reach. */
public final class Requests {

    public static final Duration PATIENCE = Duration.ofSeconds(60);
    public static final Duration LEASE = Duration.ofMinutes(10);
    public static final RedisLockSettings PATIENT = RedisLockSettings.defaults().withTimeLimit(PATIENCE);
    public static final Acquisition HELD = new Acquisition.Refused(SkipReason.HELD);

    private Requests() {}

    public static LockSpec newJob() {
        return job("job-" + UUID.randomUUID());
    }

    public static LockSpec job(String name) {
        return LockSpec.named(name).withLockAtMostFor(LEASE);
    }

    public static LockRequest request(LockSpec spec) {
        return LockRequest.of(spec, UUID.randomUUID().toString(), "node");
    }

    /** A direct claim. */
    public static Acquisition acquire(LockProvider provider, LockRequest request) {
        return acquire(provider, Claim.direct(request));
    }

    public static Acquisition acquire(LockProvider provider, Claim claim) {
        return provider.claim(List.of(claim)).get(0);
    }

    /** A claim on the first attempt at this moment's tick. */
    public static Claim tick(LockSpec spec, LockRecord seen) {
        return Claim.of(request(spec), seen, Instant.now(), 1, "claimed");
    }

    public static LockRequest hold(LockProvider provider, LockSpec spec) {
        LockRequest lease = request(spec);
        token(acquire(provider, lease));
        return lease;
    }

    public static boolean release(LockProvider provider, LockRequest lease, Outcome outcome) {
        return provider.release(List.of(Release.of(lease, outcome))).get(0);
    }

    public static LockRecord recordOf(LockProvider provider, String name) {
        return provider.read(List.of(name)).records().get(name);
    }

    public static void change(LockProvider provider, String name, UnaryOperator<LockRecord> rule) {
        LockRecord stored = recordOf(provider, name);
        assertThat(provider.replace(stored, rule.apply(stored))).isTrue();
    }

    /** The records of a job's keys and dynamic names, from all pages. */
    public static Map<String, LockRecord> recordsOf(LockProvider provider, String job) {
        Map<String, LockRecord> records = new HashMap<>();
        String cursor = null;
        do {
            RecordPage page = provider.page(job, "", cursor, 1000);
            records.putAll(page.snapshot().records());
            cursor = page.next().orElse(null);
        } while (cursor != null);
        return records;
    }

    /** Released format 1: spelled out here so that a change fails the tests. */
    public static String recordKey(String name) {
        return "exclusive-schedule:{locks}:record:" + name;
    }

    public static long token(Acquisition answer) {
        assertThat(answer).isInstanceOf(Acquisition.Granted.class);
        return ((Acquisition.Granted) answer).token();
    }
}
