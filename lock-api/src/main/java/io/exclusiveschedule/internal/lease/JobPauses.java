package io.exclusiveschedule.internal.lease;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Whether a whole job is paused, for calls under its keys and dynamic names, whose own records do not say. An answer is
 * kept for a few seconds, so that busy callers seldom read it and a node that has just started still knows.
 */
public final class JobPauses {

    private static final long TRUSTED_FOR = Duration.ofSeconds(5).toNanos();
    private static final int MOST_JOBS = 10_000;

    private final LockProvider provider;
    private final Workers workers;
    private final Map<String, Seen> seen = new ConcurrentHashMap<>();

    JobPauses(LockProvider provider, Workers workers) {
        this.provider = provider;
        this.workers = workers;
    }

    /** May call the store. */
    public boolean refuse(LockSpec lock) {
        if (lock.name().equals(lock.job())) {
            return false;
        }
        long now = workers.nanoTime();
        Seen known = seen.get(lock.job());
        if (known != null && now - known.at < TRUSTED_FOR) {
            return known.paused;
        }
        LockRecord record = provider.read(List.of(lock.job())).records().get(lock.job());
        return keep(lock.job(), new Seen(record != null && record.paused(), now)).paused;
    }

    /** This node has paused or resumed the job, and must not go by an older answer. */
    public void set(String job, boolean paused) {
        keep(job, new Seen(paused, workers.nanoTime()));
    }

    private Seen keep(String job, Seen answer) {
        if (seen.size() > MOST_JOBS) {
            seen.clear();
        }
        return seen.merge(job, answer, (old, fresh) -> old.at - fresh.at > 0 ? old : fresh);
    }

    private record Seen(boolean paused, long at) {}
}
