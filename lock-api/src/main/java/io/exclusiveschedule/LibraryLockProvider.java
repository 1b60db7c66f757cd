package io.exclusiveschedule;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Holds another library's lock beside the record, so that a job also excludes code which knows only that library.
 *
 * <p>The record is taken first, so a caller who is not due never touches the library's lock, and the record's rules
 * stay in one place. The library's lock is given a little less than the lease and is released first, so it does not
 * outlast the record. Losing either loses the lease. The records of keys get no library lock, since no other
 * code knows their names.
 */
public abstract class LibraryLockProvider implements LockProvider {

    private final LockProvider records;

    /** Builds on the provider that keeps the record. */
    protected LibraryLockProvider(LockProvider records) {
        this.records = records;
    }

    /**
     * Takes the library's lock without waiting. Answers true again for an owner that holds it, without counting twice.
     * After a failure the caller releases, so {@link #unlock} follows.
     */
    protected abstract boolean tryLock(Term term);

    /**
     * Extends library locks without ever taking one anew.
     *
     * @return for each term in order: {@link Renewal#RENEWED}, {@link Renewal#LOST} or {@link Renewal#UNKNOWN}
     */
    protected abstract List<Renewal> extend(List<Term> terms);

    /** Frees the library's lock from any thread, if this owner holds it. Otherwise does nothing. */
    protected abstract void unlock(LockRequest lease, Outcome outcome);

    /**
     * Frees the library's lock of a holder that may be in another process, where the library has a way. A client may send a
     * command again after the next holder has begun, so first mark the lock, and then free only a lock with that mark.
     */
    protected abstract void forceUnlock(String name);

    @Override
    public final List<Acquisition> claim(List<Claim> claims) {
        long sentAt = System.nanoTime();
        List<Acquisition> answers = new ArrayList<>(records.claim(claims));
        for (int i = 0; i < claims.size(); i++) {
            LockRequest request = claims.get(i).request();
            if (answers.get(i) instanceof Acquisition.Granted
                    && hasLibraryLock(request)
                    && !tryLock(new Term(request, sentAt))) {
                records.release(List.of(claims.get(i).undo()));
                answers.set(i, new Acquisition.Refused(SkipReason.HELD));
            }
        }
        return answers;
    }

    private static boolean hasLibraryLock(LockRequest request) {
        return !RecordNames.isReserved(request.name());
    }

    @Override
    public final List<Renewal> renew(List<LockRequest> leases) {
        long sentAt = System.nanoTime();
        List<Renewal> answers = new ArrayList<>(records.renew(leases));
        List<Integer> renewed = new ArrayList<>();
        for (int i = 0; i < leases.size(); i++) {
            boolean held = answers.get(i) == Renewal.RENEWED || answers.get(i) == Renewal.STOP_REQUESTED;
            if (held && hasLibraryLock(leases.get(i))) {
                renewed.add(i);
            }
        }
        if (renewed.isEmpty()) {
            return answers;
        }
        List<Renewal> extended = extend(
                renewed.stream().map(i -> new Term(leases.get(i), sentAt)).toList());
        for (int i = 0; i < renewed.size(); i++) {
            if (extended.get(i) != Renewal.RENEWED) {
                answers.set(renewed.get(i), extended.get(i));
            }
        }
        return answers;
    }

    @Override
    public final List<Boolean> release(List<Release> releases) {
        try {
            releases.stream()
                    .filter(release -> release.outcome() != Outcome.FORCED && hasLibraryLock(release.request()))
                    .forEach(release -> unlock(release.request(), release.outcome()));
        } catch (RuntimeException failure) {
            // The records are released all the same, or a finished tick would look abandoned.
            try {
                records.release(releases);
            } catch (RuntimeException alsoFailed) {
                failure.addSuppressed(alsoFailed);
            }
            throw failure;
        }
        List<Boolean> answers = records.release(releases);
        for (int i = 0; i < releases.size(); i++) {
            Release release = releases.get(i);
            // Unless that owner had the record, the library's lock belongs to somebody else.
            if (release.outcome() == Outcome.FORCED && answers.get(i) && hasLibraryLock(release.request())) {
                forceUnlock(release.request().name());
            }
        }
        return answers;
    }

    @Override
    public final StoreSnapshot read(Collection<String> names) {
        return records.read(names);
    }

    @Override
    public final boolean replace(@Nullable LockRecord expected, LockRecord replacement) {
        return records.replace(expected, replacement);
    }

    @Override
    public final boolean delete(LockRecord expected) {
        return records.delete(expected);
    }

    @Override
    public final RecordPage page(String job, String namePrefix, @Nullable String cursor, int limit) {
        return records.page(job, namePrefix, cursor, limit);
    }

    @Override
    public Optional<HistoryStore> asHistory() {
        return records.asHistory();
    }

    @Override
    public List<String> checkSetUp() {
        return records.checkSetUp();
    }

    @Override
    public List<String> checkLock(String name) {
        return records.checkLock(name);
    }

    @Override
    public String diagnoseStall() {
        return records.diagnoseStall();
    }

    @Override
    public boolean expiresIdleRecords() {
        return records.expiresIdleRecords();
    }

    @Override
    public boolean recordsEveryTick() {
        return records.recordsEveryTick();
    }

    /** How long one library lock must last. */
    public static final class Term {

        private final LockRequest request;
        private final long endNanos;

        // The holder stops at nine tenths of the lease; the library's lock ends halfway from there to the record's.
        private Term(LockRequest request, long recordSentAt) {
            this.request = request;
            this.endNanos = recordSentAt + request.spec().lockAtMostFor().toNanos() / 20 * 19;
        }

        /** The acquisition that this lock belongs to. */
        public LockRequest request() {
            return request;
        }

        /** The time to live to give the library, at least a millisecond. Ask just before sending. */
        public Duration remaining() {
            return Duration.ofMillis(Math.max(1, (endNanos - System.nanoTime()) / 1_000_000));
        }
    }
}
