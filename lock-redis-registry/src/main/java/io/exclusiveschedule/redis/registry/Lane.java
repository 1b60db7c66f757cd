package io.exclusiveschedule.redis.registry;

import io.exclusiveschedule.LibraryLockProvider.Term;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.redis.support.Deadline;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * One thread and the registry locks that it owns. A registry lock can be unlocked only by the thread that took it, so
 * every step for a name goes through the same lane, and callers on any thread wait for it with a time limit.
 */
final class Lane {

    private static final CustomizableThreadFactory THREADS =
            new CustomizableThreadFactory("exclusive-schedule-registry-");

    static {
        THREADS.setDaemon(true);
    }

    private final ExecutorService thread = Executors.newSingleThreadExecutor(THREADS);
    private final RegistryLocks locks;

    Lane(RedisConnectionFactory factory, String registryKey) {
        locks = new RegistryLocks(factory, registryKey);
    }

    Future<Boolean> tryLock(Term term) {
        return submit(() -> locks.tryLock(term));
    }

    Future<?> extend(List<Term> terms, Map<Term, Renewal> answers, Deadline deadline) {
        return submit(Executors.callable(() -> locks.extend(terms, answers, deadline)));
    }

    Future<?> unlock(LockRequest lease) {
        return submit(() -> {
            locks.unlock(lease);
            return null;
        });
    }

    Future<?> forceUnlock(String name) {
        return submit(Executors.callable(() -> locks.forceUnlock(name)));
    }

    private <T> Future<T> submit(Callable<T> step) {
        try {
            return thread.submit(step);
        } catch (RejectedExecutionException e) {
            throw new LockStoreException("This RedisRegistryLockProvider is closed", e);
        }
    }

    void close() {
        thread.shutdownNow();
    }
}
