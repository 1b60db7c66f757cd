package io.exclusiveschedule;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A store of {@linkplain LockRecord lock records}. It knows leases and pauses, and nothing of schedules.
 *
 * <p>Each step on a record is atomic and goes by the store's clock; a batch need not be atomic. Each call has a time
 * limit, never waits for a lock to come free, and may come from any thread. A call whose answer is not known throws
 * {@link LockStoreException}; it is never passed off as contention. {@code toString()} names the store for logs, without
 * credentials and without I/O.
 *
 * <p>{@link RecordLockProvider} makes a whole backend of four operations. The contract suite in {@code lock-test} is the
 * definition.
 */
public interface LockProvider {

    /** Reads these records, however many. Names without a record are left out; the store's time is always there. */
    StoreSnapshot read(Collection<String> names);

    /**
     * Does to each record what {@link Claim#applyTo} says, and creates one that is granted and absent.
     *
     * @param claims from 1 to 1,000, for different names
     * @return one answer for each claim, in the same order
     */
    List<Acquisition> claim(List<Claim> claims);

    /**
     * Does to each record what {@link LockRequest#renew} says. An expired or released lease is never revived.
     *
     * @param leases at most 1,000
     * @return one answer for each lease, in the same order
     */
    List<Renewal> renew(List<LockRequest> leases);

    /**
     * Does to each record what {@link Release#applyTo} says.
     *
     * @param releases from 1 to 1,000; a name may occur with several owners
     * @return for each in order, whether its record now {@linkplain Release#isShownBy shows it}
     */
    List<Boolean> release(List<Release> releases);

    /**
     * Writes a whole record, if every field of the stored one is as expected.
     *
     * @param expected as it was read, or null if there must be no record
     * @return false, with nothing written, if the record is not as expected
     */
    boolean replace(@Nullable LockRecord expected, LockRecord replacement);

    /**
     * Removes a record, if every field of it is as expected.
     *
     * @return false if it is not, or is gone
     */
    boolean delete(LockRecord expected);

    /**
     * Reads some of the records of a job's keys or dynamic names; never the record that has the job's own name. One
     * that exists from the first page to the last is on at least one of them, whatever is deleted meanwhile.
     *
     * @param namePrefix what the wanted names begin with, which may be nothing
     * @param cursor from the previous page, or null for the first
     * @param limit the most records on the page, from 1 to 1,000
     * @throws IllegalArgumentException if the cursor is none of this store's
     */
    RecordPage page(String job, String namePrefix, @Nullable String cursor, int limit);

    /** Where this store keeps past runs, if it can. Asking costs nothing. A decorator returns its delegate's. */
    default Optional<HistoryStore> asHistory() {
        return Optional.empty();
    }

    /**
     * Called once at start-up. A store that is merely down is no problem.
     *
     * @return what must stop the application from starting, each with its cure
     */
    default List<String> checkSetUp() {
        return List.of();
    }

    /** As {@link #checkSetUp}, and after it, for what would keep this one lock from ever being taken. */
    default List<String> checkLock(String name) {
        return List.of();
    }

    /** Says why renewals may be going unanswered right now, with the cure, or returns an empty text. Never blocks. */
    default String diagnoseStall() {
        return "";
    }

    /** Whether the store itself drops idle records of dynamic names. If not, the library deletes them after 7 days. */
    default boolean expiresIdleRecords() {
        return false;
    }

    /** False where some nodes run the jobs without writing the record. A tick then starts on time or not at all. */
    default boolean recordsEveryTick() {
        return true;
    }
}
