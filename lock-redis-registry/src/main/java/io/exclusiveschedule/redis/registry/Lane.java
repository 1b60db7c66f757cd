package io.exclusiveschedule.redis.registry;

import io.exclusiveschedule.LibraryLockProvider.Term;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.redis.support.Deadline;
import io.exclusiveschedule.redis.support.RedisThreads;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/**
 * One thread and the registry locks that it owns. A registry lock can be unlocked only by the thread that took it, so
 * every step for a name goes through the same lane, and callers on any thread wait for it with a time limit.
 */
final class Lane {

    private static final ThreadFactory THREADS = RedisThreads.named("schedule-registry");

    private final ExecutorService thread = Executors.newSingleThreadExecutor(THREADS);
    private final Map<String, CompletableFuture<Void>> unlocking = new ConcurrentHashMap<>();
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

    /** Takes its turn even if the caller gives up, or the lane would keep the lock for ever. It is queued only once. */
    Future<?> unlock(LockRequest lease) {
        return unlocking
                .computeIfAbsent(lease.owner(), owner -> queueUnlock(lease))
                .copy();
    }

    private CompletableFuture<Void> queueUnlock(LockRequest lease) {
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        locks.unlock(lease);
                    } finally {
                        unlocking.remove(lease.owner());
                    }
                },
                task -> {
                    Future<?> unused = submit(Executors.callable(task));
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
