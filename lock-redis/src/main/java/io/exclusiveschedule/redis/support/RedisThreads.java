package io.exclusiveschedule.redis.support;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes the Redis backends' threads, which never keep the JVM alive. */
public final class RedisThreads {

    private RedisThreads() {}

    /** Threads called {@code exclusive-<purpose>-<n>}. */
    public static ThreadFactory named(String purpose) {
        AtomicInteger count = new AtomicInteger();
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        return task -> {
            // It may be started from a job's thread, whose class loader, tenant and user it must not inherit.
            Thread thread = new Thread(null, task, "exclusive-" + purpose + "-" + count.incrementAndGet(), 0, false);
            thread.setContextClassLoader(loader);
            thread.setDaemon(true);
            return thread;
        };
    }
}
