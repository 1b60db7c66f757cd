package io.exclusiveschedule.redis.registry;

import io.exclusiveschedule.LibraryLockProvider.Term;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.redis.support.Deadline;
import java.time.Duration;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;

/**
 * The registry locks of one {@link Lane}, used by its thread alone.
 *
 * <p>To Redis a registry is one owner, and its locks are re-entrant, so it cannot tell two acquisitions of a name
 * apart. This class does: a name has one hold at a time, and only that hold's owner renews or unlocks it.
 */
final class RegistryLocks {

    private static final int IDLE_REGISTRIES = 32;
    private static final RedisScript<Long> MARK =
            RedisScript.of("redis.call('SET', KEYS[1], ARGV[1], 'XX', 'KEEPTTL') return 0", Long.class);
    private static final RedisScript<Long> UNLINK_IF_MARKED = RedisScript.of(
            "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('UNLINK', KEYS[1]) end return 0",
            Long.class);

    /** With no lock, locking or unlocking failed midway, and the key may be set. */
    private record Hold(
            String owner, Registry registry, @Nullable Lock lock) {}

    private final RedisConnectionFactory factory;
    private final String registryKey;
    private final StringRedisTemplate redis;
    private final Map<Duration, Registry> registries = new HashMap<>();
    private final Map<String, Hold> holds = new HashMap<>();

    RegistryLocks(RedisConnectionFactory factory, String registryKey) {
        this.factory = factory;
        this.registryKey = registryKey;
        this.redis = new StringRedisTemplate(factory);
    }

    boolean tryLock(Term term) {
        LockRequest request = term.request();
        String name = request.name();
        Hold earlier = holds.get(name);
        if (earlier != null) {
            boolean own = earlier.owner().equals(request.owner());
            if (own && extend(term) == Renewal.RENEWED) {
                return true;
            }
            if (!own && earlier.lock() != null && redis.opsForValue().get(key(name)) != null) {
                return false;
            }
            drop(name, earlier);
        }
        Registry registry = registry(request.spec().lockAtMostFor());
        holds.put(name, new Hold(request.owner(), registry, null));
        Lock lock = registry.tryLock(term);
        if (lock == null) {
            holds.remove(name);
            registry.trimCache(holds.size());
            return false;
        }
        holds.put(name, new Hold(request.owner(), registry, lock));
        return true;
    }

    /** Answers for as many as it can; one lock that fails, on a Cluster's broken shard say, does not stop the rest. */
    void extend(List<Term> terms, Map<Term, Renewal> answers, Deadline deadline) {
        RuntimeException failure = null;
        for (Term term : terms) {
            if (deadline.hasPassed()) {
                break;
            }
            try {
                answers.put(term, extend(term));
            } catch (RuntimeException e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    void unlock(LockRequest lease) {
        Hold hold = holdOf(lease);
        if (hold != null) {
            drop(lease.name(), hold);
        }
    }

    void forceUnlock(String name) {
        String mark = UUID.randomUUID().toString();
        redis.execute(MARK, List.of(key(name)), mark);
        redis.execute(UNLINK_IF_MARKED, List.of(key(name)), mark);
    }

    private Renewal extend(Term term) {
        Hold hold = holdOf(term.request());
        return hold != null && hold.lock() != null && hold.registry().renew(term) ? Renewal.RENEWED : Renewal.LOST;
    }

    private @Nullable Hold holdOf(LockRequest lease) {
        Hold hold = holds.get(lease.name());
        return hold != null && hold.owner().equals(lease.owner()) ? hold : null;
    }

    private void drop(String name, Hold hold) {
        // If this fails, the key may still be set, and a later release must find that out.
        holds.put(name, new Hold(hold.owner(), hold.registry(), null));
        try {
            // A registry may take a key again that it has set, and only then will it delete it.
            Lock lock = hold.lock() != null ? hold.lock() : hold.registry().tryLock(name);
            if (lock != null) {
                hold.registry().unlock(lock);
            }
        } catch (ConcurrentModificationException expired) {
            // The key is gone or is another's, which is all that unlocking is for.
        }
        holds.remove(name);
        hold.registry().trimCache(holds.size());
    }

    private Registry registry(Duration lease) {
        // A hold keeps its registry, so forgetting them all loses nothing but the reuse.
        if (registries.size() > IDLE_REGISTRIES) {
            registries.clear();
        }
        return registries.computeIfAbsent(lease, absent -> new Registry(factory, registryKey, lease));
    }

    private String key(String name) {
        return registryKey + ':' + name;
    }
}
