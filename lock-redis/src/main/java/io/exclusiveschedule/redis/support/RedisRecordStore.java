package io.exclusiveschedule.redis.support;

import static io.exclusiveschedule.redis.support.RecordFormat.instant;
import static io.exclusiveschedule.redis.support.RecordFormat.millis;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.ClockSkewException;
import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.LockAdmin;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordOperations;
import io.exclusiveschedule.RecordPage;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.redis.RedisLockSettings;
import io.exclusiveschedule.redis.support.RecordScripts.Step;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The records in Redis, through any client: a hash for each name, and for each job a sorted set of its dynamic names.
 *
 * <p>Every key has the same hash tag ahead of the name. So braces in a name mean nothing to Redis Cluster, and one
 * script can renew or read many records there too.
 */
public class RedisRecordStore implements LockProvider, LockAdmin {

    private final RecordScripts scripts;
    private final HistoryStore history;
    private final RedisRecordOperations operations;
    private final String idleExpiry;

    /** Does no I/O. */
    public RedisRecordStore(ScriptRunner scripts, RedisLockSettings settings) {
        this.scripts = new RecordScripts(scripts, settings);
        this.history = new HistorySets(scripts, settings);
        this.idleExpiry = millis(settings.idleExpiry());
        this.operations = new RedisRecordOperations(this.scripts, idleExpiry);
    }

    @Override
    public Acquisition tryAcquire(LockRequest request) {
        LockSpec spec = request.spec();
        List<String> reply = scripts.run(
                LuaScript.ACQUIRE,
                Step.indexed(
                        spec.name(),
                        spec.job(),
                        List.of(
                                spec.name(),
                                spec.job(),
                                request.owner(),
                                request.node(),
                                millis(spec.lockAtMostFor()),
                                millis(spec.lockAtLeastFor()),
                                idleExpiry,
                                request.firing().kind().name(),
                                Long.toString(request.firing().millis()),
                                millis(request.maxClockSkew()))));
        return switch (reply.get(0)) {
            case "GRANTED" ->
                reply.size() == 2
                        ? new Acquisition.Granted(Long.parseLong(reply.get(1)), null, 1)
                        : new Acquisition.Granted(
                                Long.parseLong(reply.get(1)), instant(reply.get(2)), Integer.parseInt(reply.get(3)));
            case "CLOCK_SKEW" -> throw new ClockSkewException(request, instant(reply.get(1)));
            default -> new Acquisition.Refused(SkipReason.valueOf(reply.get(0)));
        };
    }

    @Override
    public List<Renewal> renew(List<LockRequest> leases) {
        List<Step> steps = leases.stream()
                .map(lease -> Step.indexed(
                        lease.name(),
                        lease.spec().job(),
                        List.of(lease.owner(), millis(lease.spec().lockAtMostFor()))))
                .toList();
        return scripts.letters(LuaScript.RENEW, List.of(idleExpiry), steps)
                .chars()
                .mapToObj(RedisRecordStore::renewal)
                .toList();
    }

    @Override
    public boolean release(LockRequest lease, Outcome outcome) {
        return operations.release(lease.name(), lease.owner(), outcome);
    }

    /** Reports credentials and rights that can never work, and logs a warning if Redis may evict the records. */
    @Override
    public List<String> checkSetUp() {
        return scripts.checkSetUp();
    }

    @Override
    public StoreSnapshot read(Collection<String> names) {
        return operations.read(names);
    }

    @Override
    public StoreSnapshot list(String job, int limit) {
        StoreSnapshot own = read(List.of(job));
        Map<String, LockRecord> found = new HashMap<>(own.records());
        found.values().removeIf(record -> limit < 1 || !record.job().equals(job));
        String cursor = null;
        while (found.size() < limit) {
            RecordPage page = operations.page(job, "", cursor, Math.min(limit - found.size(), RecordScripts.BATCH));
            found.putAll(page.snapshot().records());
            cursor = page.next().orElse(null);
            if (cursor == null) {
                break;
            }
        }
        return new StoreSnapshot(own.time(), found);
    }

    @Override
    public void enableCatchUp(String job) {
        control("enable-catch-up", job, job);
    }

    @Override
    public void pause(String name, String job) {
        control("pause", name, job);
    }

    @Override
    public void resume(String name) {
        // A script must be told its keys, and only the record knows whose index it is in.
        LockRecord record = read(List.of(name)).records().get(name);
        if (record != null) {
            control("resume", name, record.job());
        }
    }

    @Override
    public boolean requestStop(String name) {
        return control("stop", name, name);
    }

    @Override
    public boolean forceRelease(String name) {
        return operations.release(name, RedisRecordOperations.ANY_OWNER, Outcome.FORCED);
    }

    @Override
    public Optional<RecordOperations> asRecordOperations() {
        return Optional.of(operations);
    }

    @Override
    public Optional<HistoryStore> asHistory() {
        return Optional.of(history);
    }

    @Override
    public String toString() {
        return scripts.toString();
    }

    private boolean control(String action, String name, String job) {
        return scripts.applies(LuaScript.CONTROL, Step.indexed(name, job, List.of(action, name, job, idleExpiry)));
    }

    private static Renewal renewal(int letter) {
        return switch (letter) {
            case 'R' -> Renewal.RENEWED;
            case 'S' -> Renewal.STOP_REQUESTED;
            default -> Renewal.LOST;
        };
    }
}
