package io.exclusiveschedule.redis.support;

import static io.exclusiveschedule.redis.support.RecordFormat.FIELDS;
import static io.exclusiveschedule.redis.support.RecordFormat.instant;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.ClockSkewException;
import io.exclusiveschedule.LockAdmin;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.redis.RedisLockSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The records in Redis, through any client: a hash for each name, and for each job a sorted set of its dynamic names.
 *
 * <p>Every key has the same hash tag ahead of the name. So braces in a name mean nothing to Redis Cluster, and one
 * script can renew or read many records there too.
 */
public class RedisRecordStore implements LockProvider, LockAdmin {

    private static final Logger log = LoggerFactory.getLogger(RedisRecordStore.class);

    // Redis serves nobody else while a script runs.
    private static final int BATCH = 1000;

    private final ScriptRunner scripts;
    private final String keyStart;
    private final Duration timeLimit;
    private final String idleExpiry;

    /** Does no I/O. */
    public RedisRecordStore(ScriptRunner scripts, RedisLockSettings settings) {
        this.scripts = scripts;
        this.keyStart = settings.keyPrefix() + ":{locks}:";
        this.timeLimit = settings.timeLimit();
        this.idleExpiry = millis(settings.idleExpiry());
    }

    @Override
    public Acquisition tryAcquire(LockRequest request) {
        LockSpec spec = request.spec();
        List<String> reply = run(
                LuaScript.ACQUIRE,
                spec.name().equals(spec.job())
                        ? List.of(recordKey(spec.name()))
                        : List.of(recordKey(spec.name()), indexKey(spec.job())),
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
                        millis(request.maxClockSkew())));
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
        List<Renewal> answers = new ArrayList<>(leases.size());
        for (List<LockRequest> batch : batches(leases)) {
            List<String> keys = new ArrayList<>();
            List<String> arguments = new ArrayList<>(List.of(idleExpiry));
            for (LockRequest lease : batch) {
                keys.add(recordKey(lease.name()));
                keys.add(indexKey(lease.spec().job()));
                arguments.add(lease.owner());
                arguments.add(millis(lease.spec().lockAtMostFor()));
            }
            run(LuaScript.RENEW, keys, arguments).get(0).chars().forEach(letter -> answers.add(renewal(letter)));
        }
        return answers;
    }

    @Override
    public boolean release(LockRequest lease, Outcome outcome) {
        return applies(
                LuaScript.RELEASE,
                List.of(recordKey(lease.name())),
                List.of(outcome.name(), Boolean.toString(outcome.finishesTick()), lease.owner()));
    }

    /** Reports a user whose ACL refuses the scripts, and logs a warning if Redis may evict the records. */
    @Override
    public List<String> checkSetUp() {
        try {
            String policy =
                    run(LuaScript.EVICTION, List.of(recordKey("")), List.of()).get(0);
            if (!policy.equals("noeviction")) {
                log.warn(
                        "{} has maxmemory-policy {}, so under memory pressure it may drop a lock that is held, and a job"
                                + " may run twice. Set it to noeviction, or give the locks a Redis of their own",
                        this,
                        policy);
            }
        } catch (LockStoreException e) {
            String message = String.valueOf(e.getMessage());
            if (message.contains("NOPERM") || message.contains("The user executing the script")) {
                return List.of(this + " refuses this user: grant the ACL that docs/backends.md lists. " + message);
            }
            log.debug("Could not read the eviction policy of {}", this, e);
        }
        return List.of();
    }

    @Override
    public StoreSnapshot read(Collection<String> names) {
        Map<String, LockRecord> records = new HashMap<>();
        // A script needs a key to find its server, and no record has the empty name.
        List<String> keys = names.isEmpty()
                ? List.of(recordKey(""))
                : names.stream().distinct().map(this::recordKey).toList();
        List<Instant> times = new ArrayList<>();
        for (List<String> batch : batches(keys)) {
            List<String> reply = run(LuaScript.READ, batch, FIELDS);
            times.add(instant(reply.get(0)));
            for (int start = 1; start < reply.size(); start += FIELDS.size()) {
                LockRecord record = new RecordFormat(reply.subList(start, start + FIELDS.size())).toRecord();
                records.put(record.name(), record);
            }
        }
        // By the earliest time, no lease that was held when it was read looks expired.
        return new StoreSnapshot(times.get(0), records);
    }

    @Override
    public StoreSnapshot list(String job, int limit) {
        Map<String, LockRecord> found = new HashMap<>();
        Instant time = collect(List.of(job), job, limit, found);
        String pageSize = Integer.toString(Math.min(limit, BATCH));
        String cursor = "0";
        while (found.size() < limit) {
            List<String> page = run(LuaScript.NAMES, List.of(indexKey(job)), List.of(cursor, pageSize));
            collect(page.subList(1, page.size()), job, limit, found);
            cursor = page.get(0);
            if (cursor.equals("0")) {
                break;
            }
        }
        return new StoreSnapshot(time, found);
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
        return applies(LuaScript.RELEASE, List.of(recordKey(name)), List.of(Outcome.FORCED.name(), "true"));
    }

    @Override
    public String toString() {
        return scripts + " (keys " + keyStart + "*)";
    }

    private Instant collect(List<String> names, String job, int limit, Map<String, LockRecord> found) {
        StoreSnapshot snapshot = read(names);
        for (LockRecord record : snapshot.records().values()) {
            if (record.job().equals(job) && found.size() < limit) {
                found.put(record.name(), record);
            }
        }
        return snapshot.time();
    }

    private boolean control(String action, String name, String job) {
        return applies(
                LuaScript.CONTROL, List.of(recordKey(name), indexKey(job)), List.of(action, name, job, idleExpiry));
    }

    private boolean applies(LuaScript script, List<String> keys, List<String> arguments) {
        return Boolean.parseBoolean(run(script, keys, arguments).get(0));
    }

    private List<String> run(LuaScript script, List<String> keys, List<String> arguments) {
        try {
            return scripts.run(script, keys, arguments, new Deadline(timeLimit));
        } catch (RuntimeException e) {
            throw Deadline.failure(e);
        }
    }

    private String recordKey(String name) {
        return keyStart + "record:" + name;
    }

    private String indexKey(String job) {
        return keyStart + "names:" + job;
    }

    private static Renewal renewal(int letter) {
        return switch (letter) {
            case 'R' -> Renewal.RENEWED;
            case 'S' -> Renewal.STOP_REQUESTED;
            default -> Renewal.LOST;
        };
    }

    private static String millis(Duration duration) {
        return Long.toString(duration.toMillis());
    }

    private static <T> List<List<T>> batches(List<T> all) {
        List<List<T>> batches = new ArrayList<>();
        for (int start = 0; start < all.size(); start += BATCH) {
            batches.add(all.subList(start, Math.min(all.size(), start + BATCH)));
        }
        return batches;
    }
}
