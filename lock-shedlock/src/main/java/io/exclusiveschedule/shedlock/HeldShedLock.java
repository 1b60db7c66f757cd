package io.exclusiveschedule.shedlock;

import io.exclusiveschedule.LibraryLockProvider.Term;
import io.exclusiveschedule.Renewal;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import net.javacrumbs.shedlock.core.ClockProvider;
import net.javacrumbs.shedlock.core.LockConfiguration;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.core.SimpleLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One ShedLock lock, from taking it to giving it back.
 *
 * <p>{@code lockAtLeastFor} is kept by how long the lock is made to last. ShedLock's own parameter would not do: after
 * an extension some providers count it from the start and others from the extension.
 *
 * <p>Most providers cannot tell two holders apart, so a lock that may have lapsed is never touched again.
 */
final class HeldShedLock {

    private static final Logger log = LoggerFactory.getLogger(ShedLockBridge.class);

    private final ReentrantLock mutex = new ReentrantLock();
    private final long notBefore;
    private @Nullable SimpleLock lock;
    private long lapsesAt;

    private HeldShedLock(Duration lockAtLeastFor) {
        this.notBefore = System.nanoTime() + lockAtLeastFor.toNanos();
    }

    static Optional<HeldShedLock> take(LockProvider shedLock, Term term) {
        HeldShedLock held = new HeldShedLock(term.request().spec().lockAtLeastFor());
        boolean taken = held.hold(
                term.remaining(),
                length -> shedLock.lock(new LockConfiguration(
                        ClockProvider.now(), term.request().name(), length, Duration.ZERO)));
        return taken ? Optional.of(held) : Optional.empty();
    }

    Renewal extend(Term term) {
        if (!mutex.tryLock()) {
            return Renewal.UNKNOWN;
        }
        try {
            SimpleLock current = stillOurs();
            return current != null && hold(term.remaining(), length -> current.extend(length, Duration.ZERO))
                    ? Renewal.RENEWED
                    : Renewal.LOST;
        } catch (RuntimeException failure) {
            log.debug("ShedLock could not extend \"{}\"", term.request().name(), failure);
            return Renewal.UNKNOWN;
        } finally {
            mutex.unlock();
        }
    }

    /** Returns whether there was still a lock to give back. */
    boolean giveBack(boolean started) {
        mutex.lock();
        try {
            SimpleLock current = stillOurs();
            if (current == null) {
                return false;
            }
            Duration toKeep = untilNotBefore();
            if (started && toKeep.toMillis() > 1) {
                current.extend(toKeep, Duration.ZERO);
            } else {
                current.unlock();
            }
            return true;
        } finally {
            lock = null;
            mutex.unlock();
        }
    }

    private boolean hold(Duration lease, Function<Duration, Optional<SimpleLock>> request) {
        long sentAt = System.nanoTime();
        Duration length = Collections.max(List.of(lease, untilNotBefore()));
        lock = request.apply(length).orElse(null);
        lapsesAt = sentAt + length.toNanos();
        return lock != null;
    }

    private @Nullable SimpleLock stillOurs() {
        return System.nanoTime() - lapsesAt < 0 ? lock : null;
    }

    private Duration untilNotBefore() {
        return Duration.ofMillis((notBefore - System.nanoTime()) / 1_000_000);
    }
}
