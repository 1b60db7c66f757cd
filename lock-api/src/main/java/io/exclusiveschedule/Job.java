package io.exclusiveschedule;

import org.jspecify.annotations.Nullable;

/**
 * Work to do under a lock.
 *
 * @param <T> what it returns
 * @param <X> what it throws, which reaches the caller unchanged
 */
@FunctionalInterface
public interface Job<T extends @Nullable Object, X extends Throwable> {

    /** Does the work. */
    @Nullable
    T run() throws X;
}
