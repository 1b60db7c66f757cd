package io.exclusiveschedule;

import java.time.Instant;
import java.util.List;
import java.util.function.BiFunction;

/**
 * A whole backend from four operations: {@link #read}, {@link #replace}, {@link #page} and {@link #delete}.
 *
 * <p>Each step is a read and a conditional write. For speed a backend may override {@link #claim}, {@link #renew} and
 * {@link #release}. Tokens come from the time that {@code read} gives, so give it as finely as the store knows it.
 */
public abstract class RecordLockProvider implements LockProvider {

    /** Each lost race is another writer's progress, so this many in a row mean that the comparison is broken. */
    private static final int MOST_RACES = 100;

    /** For subclasses. */
    protected RecordLockProvider() {}

    @Override
    public List<Acquisition> claim(List<Claim> claims) {
        return claims.stream()
                .map(claim -> step(claim.request(), claim::applyTo, (record, now) -> {
                    boolean absent = record.equals(LockRecord.blank(record.name(), record.job()));
                    return Acquisition.of(claim, absent ? null : record, now);
                }))
                .toList();
    }

    @Override
    public List<Renewal> renew(List<LockRequest> leases) {
        return leases.stream()
                .map(lease -> step(lease, lease::renew, (record, now) -> {
                    Renewal held = record.stopRequested() ? Renewal.STOP_REQUESTED : Renewal.RENEWED;
                    return record.isHeldBy(lease.owner(), now) ? held : Renewal.LOST;
                }))
                .toList();
    }

    @Override
    public List<Boolean> release(List<Release> releases) {
        return releases.stream()
                .map(release -> step(release.request(), release::applyTo, (record, now) -> release.isShownBy(record)))
                .toList();
    }

    <T> T step(
            LockRequest request,
            BiFunction<LockRecord, Instant, LockRecord> rule,
            BiFunction<LockRecord, Instant, T> answer) {
        for (int race = 0; race < MOST_RACES; race++) {
            StoreSnapshot snapshot = read(List.of(request.name()));
            LockRecord stored = snapshot.records().get(request.name());
            LockRecord before = stored == null
                    ? LockRecord.blank(request.name(), request.spec().job())
                    : stored;
            LockRecord after = rule.apply(before, snapshot.time());
            if (after.equals(before) || replace(stored, after)) {
                return answer.apply(after, snapshot.time());
            }
        }
        throw new LockStoreException("The record of \"" + request.name() + "\" changed " + MOST_RACES
                + " times between its read and its write: check that the store returns records as they were written");
    }
}
