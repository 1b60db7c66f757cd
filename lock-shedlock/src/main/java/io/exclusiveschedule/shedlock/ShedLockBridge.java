package io.exclusiveschedule.shedlock;

import io.exclusiveschedule.LibraryLockProvider;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import net.javacrumbs.shedlock.core.ClockProvider;
import net.javacrumbs.shedlock.core.LockConfiguration;
import net.javacrumbs.shedlock.core.SimpleLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds the application's ShedLock lock of the same name beside any provider's record, so that nodes with
 * {@code @SchedulerLock} and nodes with {@code @ExclusiveSchedule} exclude each other, {@code lockAtLeastFor} included.
 *
 * <p>Old nodes record no ticks, so against them only {@code lockAtLeastFor} stops a late node from repeating one.
 * Calls to ShedLock have the time limits that its provider was given.
 */
public final class ShedLockBridge extends LibraryLockProvider {

    private static final String PROBE = "exclusive-schedule-probe";
    private static final Logger log = LoggerFactory.getLogger(ShedLockBridge.class);

    private final LockProvider records;
    private final net.javacrumbs.shedlock.core.LockProvider shedLock;
    private final Map<String, HeldShedLock> byOwner = new ConcurrentHashMap<>();

    /**
     * Joins the two. Neither is closed by the bridge.
     *
     * @param records the provider that stays when the migration is over
     * @param shedLock the one that the old nodes use; it must be able to extend a lock
     */
    public ShedLockBridge(LockProvider records, net.javacrumbs.shedlock.core.LockProvider shedLock) {
        super(records);
        this.records = records;
        this.shedLock = shedLock;
    }

    @Override
    protected boolean tryLock(Term term) {
        String owner = term.request().owner();
        if (byOwner.containsKey(owner)) {
            return true;
        }
        Optional<HeldShedLock> held = call("lock", term.request(), () -> HeldShedLock.take(shedLock, term));
        held.ifPresent(lock -> byOwner.put(owner, lock));
        return held.isPresent();
    }

    @Override
    protected List<Renewal> extend(List<Term> terms) {
        return terms.stream().map(this::extend).toList();
    }

    private Renewal extend(Term term) {
        HeldShedLock held = byOwner.get(term.request().owner());
        return held == null ? Renewal.LOST : held.extend(term);
    }

    @Override
    protected void unlock(LockRequest lease, Outcome outcome) {
        HeldShedLock held = byOwner.remove(lease.owner());
        if (held != null) {
            call("unlock", lease, () -> held.giveBack(outcome != Outcome.NOT_STARTED));
        }
    }

    /** ShedLock has no way to free another's lock. Its holder frees it on hearing of the release, or it lapses. */
    @Override
    protected void forceUnlock(String name) {}

    @Override
    public boolean recordsEveryTick() {
        return false;
    }

    @Override
    public List<String> checkSetUp() {
        List<String> problems = new ArrayList<>(super.checkSetUp());
        if (refusesToExtend()) {
            problems.add(
                    "ShedLock's provider " + shedLock.getClass().getName() + " cannot extend a lock, so old nodes could"
                            + " start beside a long job. Give lock-shedlock one that can; for a KeepAliveLockProvider, the one that it wraps");
        }
        return problems;
    }

    // The marker interface proves nothing: some providers that carry it throw, and wrappers that work lack it.
    private boolean refusesToExtend() {
        Duration shortestThatAllTake = Duration.ofSeconds(30);
        try {
            // Empty while another starting node probes, and then that one finds out.
            Optional<SimpleLock> probe = shedLock.lock(
                    new LockConfiguration(ClockProvider.now(), PROBE, shortestThatAllTake, Duration.ZERO));
            try {
                probe.flatMap(lock -> lock.extend(shortestThatAllTake, Duration.ZERO))
                        .ifPresent(SimpleLock::unlock);
            } catch (UnsupportedOperationException cannot) {
                probe.ifPresent(SimpleLock::unlock);
                return true;
            }
        } catch (RuntimeException storeIsDown) {
            log.warn("Could not check that ShedLock can extend a lock: {}", storeIsDown.toString());
        }
        return false;
    }

    private static <T> T call(String step, LockRequest request, Supplier<T> call) {
        try {
            return call.get();
        } catch (RuntimeException failure) {
            throw new LockStoreException(
                    "ShedLock could not " + step + " \"" + request.name() + "\": " + failure, failure);
        }
    }

    @Override
    public String toString() {
        return records + " and ShedLock's " + shedLock.getClass().getSimpleName();
    }
}
