package io.exclusiveschedule.redis.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.redis.RedisLockSettings;
import java.time.Duration;
import java.util.UUID;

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
        return request(spec, Firing.direct());
    }

    public static LockRequest request(LockSpec spec, Firing firing) {
        return new LockRequest(spec, firing, UUID.randomUUID().toString(), "node", Duration.ofHours(1));
    }

    public static LockRequest hold(LockProvider provider, LockSpec spec) {
        LockRequest lease = request(spec);
        token(provider.tryAcquire(lease));
        return lease;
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
