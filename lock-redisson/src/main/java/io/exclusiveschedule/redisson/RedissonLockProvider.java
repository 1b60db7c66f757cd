package io.exclusiveschedule.redisson;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.exclusiveschedule.LibraryLockProvider;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.redis.RedisLockSettings;
import io.exclusiveschedule.redis.support.Deadline;
import io.exclusiveschedule.redis.support.RedisRecordStore;
import io.exclusiveschedule.redis.support.SetUpCheck;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.redisson.api.RedissonClient;

/**
 * Holds a Redisson {@code RLock} beside the record. A job and code that holds {@code redisson.getLock(name)} exclude
 * each other, in this process or another. The lock has an explicit lease, so Redisson's watchdog plays no part.
 *
 * <p>A failover, a restart without data or an eviction can drop a lease. Its holder hears at its next renewal, and
 * another node may start before that; {@code fenced} keeps the stale holder from committing.
 */
public final class RedissonLockProvider extends LibraryLockProvider {

    // An RLock has no renewal, and locking again would revive one that expired. It is a hash with a field per holder.
    private static final String EXTEND =
            "if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 1 then return redis.call('PEXPIRE', KEYS[1], ARGV[2]) end return 0";
    private static final String UNLOCK =
            "if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 1 then return redis.call('DEL', KEYS[1]) end return 0";
    private static final String JOIN =
            "if redis.call('EXISTS', KEYS[1]) == 1 then redis.call('HSET', KEYS[1], ARGV[1], 1) end return 0";
    // Those who wait for the lock ignore this message. On a Cluster, Redisson may use either command.
    private static final String PUBLISH_NOTHING = """
            local tagged = string.find(KEYS[1], '{', 1, true) and KEYS[1] or '{' .. KEYS[1] .. '}'
            local channel = 'redisson_lock__channel:' .. tagged
            if type(redis.pcall('SPUBLISH', channel, -1)) == 'number' then return 0 end
            return redis.call('PUBLISH', channel, -1)""";

    // Redisson unlocks with keys derived from the name, which share its Cluster slot only in these two cases.
    private static final Pattern NO_BRACES_OR_HASH_TAG = Pattern.compile("[^{}]*(\\{[^}]+}.*)?");

    // Each call in flight takes a connection from the application's pool, which has 64 by default.
    static final int EXTENSIONS_IN_FLIGHT = 16;

    private static final List<String> COMMANDS = List.of(
            "EXISTS",
            "HINCRBY field not-a-number",
            "PEXPIRE 1",
            "HEXISTS field",
            "PTTL",
            "GET",
            "SET syntax error",
            "DEL");

    private final RedissonScripts scripts;
    private final RedisRecordStore records;

    private final Map<String, Hold> holdsByOwner = new ConcurrentHashMap<>();

    /**
     * A lock that may be held.
     *
     * @param clientId of the client that took it, which need not be the one in use now
     * @param needsPlainUnlock whether Redisson's own unlock, which also wakes those who wait, is not to be used
     */
    private record Hold(String clientId, boolean needsPlainUnlock) {}

    /** With {@link RedisLockSettings#defaults()}. */
    public RedissonLockProvider(RedissonClient redisson) {
        this(redisson, RedisLockSettings.defaults());
    }

    /** The client may have any codec. Its name mapper applies to the records' keys too. */
    public RedissonLockProvider(RedissonClient redisson, RedisLockSettings settings) {
        this(new RedissonScripts(redisson, settings.timeLimit()), settings);
    }

    private RedissonLockProvider(RedissonScripts scripts, RedisLockSettings settings) {
        this(scripts, new RedisRecordStore(scripts, settings));
    }

    private RedissonLockProvider(RedissonScripts scripts, RedisRecordStore records) {
        super(records);
        this.scripts = scripts;
        this.records = records;
    }

    @Override
    public List<String> checkSetUp() {
        return records.checkSetUp(COMMANDS);
    }

    @Override
    public List<String> checkLock(String name) {
        SetUpCheck check = records.nextCheck().andLiveKey(name);
        if (canRedissonUnlock(name)) {
            check.andCall("the keys ~redisson_* that unlock \"" + name + "\"", () -> unlockAsNobody(name))
                    .andCall(
                            "+publish or the channel &redisson_lock__channel:* of \"" + name + "\"",
                            () -> call(session -> session.send(PUBLISH_NOTHING, List.of(name))));
        }
        return check.problems();
    }

    /** Names the same keys as a real unlock, and frees nothing. */
    private void unlockAsNobody(String name) {
        try {
            call(session -> session.client.getLock(name).unlockAsync(Long.MIN_VALUE));
        } catch (LockStoreException e) {
            if (!isNotOurs(e)) {
                throw e;
            }
        }
    }

    @Override
    protected boolean tryLock(Term term) {
        LockRequest request = term.request();
        // Locking twice would need two unlocks.
        if (holdsByOwner.containsKey(request.owner()) && call(session -> sendExtension(session, term)) == 1) {
            return true;
        }
        boolean locked = call(session -> {
            holdsByOwner.put(request.owner(), new Hold(session.client.getId(), !canRedissonUnlock(request.name())));
            return session.client
                    .getLock(request.name())
                    .tryLockAsync(0, term.remaining().toMillis(), MILLISECONDS, ownerId(request.owner()));
        });
        if (!locked) {
            holdsByOwner.remove(request.owner());
        }
        return locked;
    }

    @Override
    protected List<Renewal> extend(List<Term> terms) {
        Deadline deadline = new Deadline(scripts.timeLimit);
        List<Renewal> answers = new ArrayList<>(Collections.nCopies(terms.size(), Renewal.UNKNOWN));
        List<Future<Long>> sent = new ArrayList<>();
        LockStoreException failure = null;
        for (int i = 0; i < terms.size(); i++) {
            int next = i;
            try {
                answers.set(next, scripts.call(deadline, session -> {
                    while (sent.size() < Math.min(terms.size(), next + EXTENSIONS_IN_FLIGHT) && !deadline.hasPassed()) {
                        sent.add(sendExtension(session, terms.get(sent.size())));
                    }
                    if (next >= sent.size()) {
                        return Renewal.UNKNOWN;
                    }
                    return deadline.await(sent.get(next)) == 1 ? Renewal.RENEWED : Renewal.LOST;
                }));
            } catch (LockStoreException e) {
                failure = e;
            }
        }
        if (failure != null && answers.stream().allMatch(Renewal.UNKNOWN::equals)) {
            throw failure;
        }
        return answers;
    }

    @Override
    protected void unlock(LockRequest lease, Outcome outcome) {
        unlock(lease.name(), lease.owner());
    }

    private void unlock(String name, String owner) {
        Hold hold = holdsByOwner.get(owner);
        if (hold == null) {
            return;
        }
        try {
            call(session -> hold.clientId().equals(session.client.getId()) && !hold.needsPlainUnlock()
                    ? session.client.getLock(name).unlockAsync(ownerId(owner))
                    : session.send(UNLOCK, List.of(name), holderField(owner)));
        } catch (LockStoreException e) {
            if (!isNotOurs(e)) {
                // Redisson's unlock has several keys, which a Cluster refuses for as long as it moves their slot.
                holdsByOwner.replace(owner, new Hold(hold.clientId(), true));
                throw e;
            }
        }
        holdsByOwner.remove(owner);
    }

    /** Joins the lock as one more holder, whose unlock removes the whole key. */
    @Override
    protected void forceUnlock(String name) {
        String owner = UUID.randomUUID().toString();
        try {
            call(session -> {
                holdsByOwner.put(owner, new Hold(session.client.getId(), !canRedissonUnlock(name)));
                return session.send(JOIN, List.of(name), holderField(owner));
            });
            unlock(name, owner);
        } finally {
            holdsByOwner.remove(owner);
        }
    }

    @Override
    public String toString() {
        return "RLock on " + records;
    }

    private Future<Long> sendExtension(RedissonSession session, Term term) {
        LockRequest lease = term.request();
        return session.send(
                EXTEND,
                List.of(lease.name()),
                holderField(lease.owner()),
                term.remaining().toMillis());
    }

    private <T> T call(Function<RedissonSession, Future<T>> step) {
        Deadline deadline = new Deadline(scripts.timeLimit);
        return scripts.call(deadline, session -> deadline.await(step.apply(session)));
    }

    private static boolean canRedissonUnlock(String name) {
        return NO_BRACES_OR_HASH_TAG.matcher(name).matches();
    }

    private static boolean isNotOurs(LockStoreException failedUnlock) {
        return failedUnlock.getCause() instanceof IllegalMonitorStateException;
    }

    private String holderField(String owner) {
        Hold hold = holdsByOwner.get(owner);
        return (hold == null ? "" : hold.clientId()) + ":" + ownerId(owner);
    }

    // Negative, so that it is never the id of a thread that takes the same lock through the same client.
    private static long ownerId(String owner) {
        return UUID.nameUUIDFromBytes(owner.getBytes(UTF_8)).getMostSignificantBits() | Long.MIN_VALUE;
    }
}
