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
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.Supplier;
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
    private static final String FORCE_UNLOCK = "return redis.call('DEL', KEYS[1])";

    // Redisson unlocks with keys derived from the name, which share its Cluster slot only in these two cases.
    private static final Pattern NO_BRACES_OR_HASH_TAG = Pattern.compile("[^{}]*(\\{[^}]+}.*)?");

    // Each call in flight takes a connection from the application's pool, which has 64 by default.
    private static final int EXTENSIONS_IN_FLIGHT = 16;

    private final RedissonClient redisson;
    private final RedissonScripts scripts;
    private final RedisRecordStore records;
    private final Duration timeLimit;
    private final Set<String> ownersThatMayHold = ConcurrentHashMap.newKeySet();

    /** With {@link RedisLockSettings#defaults()}. */
    public RedissonLockProvider(RedissonClient redisson) {
        this(redisson, RedisLockSettings.defaults());
    }

    /** The client may have any codec. Its name mapper applies to the records' keys too. */
    public RedissonLockProvider(RedissonClient redisson, RedisLockSettings settings) {
        this(redisson, new RedissonScripts(redisson, settings.timeLimit()), settings);
    }

    private RedissonLockProvider(RedissonClient redisson, RedissonScripts scripts, RedisLockSettings settings) {
        this(redisson, scripts, new RedisRecordStore(scripts, settings), settings.timeLimit());
    }

    private RedissonLockProvider(
            RedissonClient redisson, RedissonScripts scripts, RedisRecordStore records, Duration timeLimit) {
        super(records);
        this.redisson = redisson;
        this.scripts = scripts;
        this.records = records;
        this.timeLimit = timeLimit;
    }

    @Override
    protected boolean tryLock(Term term) {
        LockRequest request = term.request();
        // Locking twice would need two unlocks.
        if (!ownersThatMayHold.add(request.owner()) && call(() -> sendExtension(term)) == 1) {
            return true;
        }
        boolean locked = call(() -> redisson.getLock(request.name())
                .tryLockAsync(0, term.remaining().toMillis(), MILLISECONDS, ownerId(request)));
        if (!locked) {
            ownersThatMayHold.remove(request.owner());
        }
        return locked;
    }

    @Override
    protected List<Renewal> extend(List<Term> terms) {
        Deadline deadline = new Deadline(timeLimit);
        List<Renewal> answers = new ArrayList<>(Collections.nCopies(terms.size(), Renewal.UNKNOWN));
        List<Future<Long>> sent = new ArrayList<>();
        LockStoreException failure = null;
        for (int i = 0; i < terms.size(); i++) {
            try {
                while (sent.size() < Math.min(terms.size(), i + EXTENSIONS_IN_FLIGHT) && !deadline.hasPassed()) {
                    sent.add(sendExtension(terms.get(sent.size())));
                }
                if (i < sent.size()) {
                    answers.set(i, deadline.await(sent.get(i)) == 1 ? Renewal.RENEWED : Renewal.LOST);
                }
            } catch (RuntimeException e) {
                failure = Deadline.failure(e);
            }
        }
        if (failure != null && answers.stream().allMatch(Renewal.UNKNOWN::equals)) {
            throw failure;
        }
        return answers;
    }

    @Override
    protected void unlock(LockRequest lease, Outcome outcome) {
        ownersThatMayHold.remove(lease.owner());
        if (!NO_BRACES_OR_HASH_TAG.matcher(lease.name()).matches()) {
            call(() -> scripts.send(UNLOCK, List.of(lease.name()), holderField(lease)));
            return;
        }
        try {
            call(() -> redisson.getLock(lease.name()).unlockAsync(ownerId(lease)));
        } catch (LockStoreException e) {
            boolean notOurs = e.getCause() instanceof IllegalMonitorStateException;
            if (!notOurs) {
                throw e;
            }
        }
    }

    @Override
    protected void forceUnlock(String name) {
        if (NO_BRACES_OR_HASH_TAG.matcher(name).matches()) {
            call(() -> redisson.getLock(name).forceUnlockAsync());
        } else {
            call(() -> scripts.send(FORCE_UNLOCK, List.of(name)));
        }
    }

    @Override
    public String toString() {
        return "RLock on " + records;
    }

    private Future<Long> sendExtension(Term term) {
        LockRequest lease = term.request();
        return scripts.send(
                EXTEND,
                List.of(lease.name()),
                holderField(lease),
                term.remaining().toMillis());
    }

    private <T> T call(Supplier<Future<T>> step) {
        try {
            return new Deadline(timeLimit).await(step.get());
        } catch (RuntimeException e) {
            throw Deadline.failure(e);
        }
    }

    private String holderField(LockRequest lease) {
        return redisson.getId() + ":" + ownerId(lease);
    }

    // Negative, so that it is never the id of a thread that takes the same lock through the same client.
    private static long ownerId(LockRequest lease) {
        return UUID.nameUUIDFromBytes(lease.owner().getBytes(UTF_8)).getMostSignificantBits() | Long.MIN_VALUE;
    }
}
