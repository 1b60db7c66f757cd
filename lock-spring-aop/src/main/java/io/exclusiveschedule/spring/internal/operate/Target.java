package io.exclusiveschedule.spring.internal.operate;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.keys.Rounds;
import io.exclusiveschedule.internal.record.Records;
import io.exclusiveschedule.spring.internal.declare.ForEach;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The record that an operation is meant for: a job's own, or that of one of its dynamic names or keys.
 *
 * @param key the key's text, if it is a key's record
 */
public record Target(KnownJob job, String lock, @Nullable String key) {
    public static Target whole(KnownJob job) {
        return new Target(job, job.name(), null);
    }

    /** Checks only the form of the name or key. */
    static Target of(KnownJob job, @Nullable String name, @Nullable String key) {
        boolean named = name != null && !name.strip().equals(job.name());
        if (named && !job.hasDynamicName()) {
            throw Refusal.badRequest("\"" + job.name() + "\" has no dynamic names. "
                    + (job.forEach().isPresent() ? "Set key in place of name" : "Leave name out"));
        }
        if (key != null) {
            String text = keyText(job, key);
            return new Target(
                    job, Refusal.ifInvalid(() -> job.spec().withKey(text).name()), text);
        }
        return name == null || !named
                ? whole(job)
                : new Target(
                        job,
                        Refusal.ifInvalid(() -> LockSpec.named(name.strip()).name()),
                        null);
    }

    private static String keyText(KnownJob job, String key) {
        ForEach keys = job.forEach()
                .orElseThrow(() -> Refusal.badRequest("\"" + job.name() + "\" has no keys. "
                        + (job.hasDynamicName() ? "Set name in place of key" : "Leave key out")));
        try {
            return keys.keyOf(key.strip()).text();
        } catch (RuntimeException unconvertible) {
            throw Refusal.badRequest("key = " + Refusal.quoted(key) + " does not fit the parameter of " + job.methods()
                    + ". Write it as the view keys does");
        }
    }

    boolean isWholeJob() {
        return lock.equals(job.name());
    }

    /** The job's spec under this lock's name. */
    LockSpec spec() {
        if (key != null) {
            return job.spec().withKey(key);
        }
        return job.forEach().isPresent()
                ? Rounds.specOfRound(job.spec())
                : job.spec().withDynamicName(lock);
    }

    boolean hasRecord() {
        return read().records().containsKey(lock);
    }

    /** Applies the rule, and tells this node's schedule, which then need not wait for its next poll. */
    Records.Change apply(Records.Rule rule) {
        Records.Change change = job.ask(() -> job.store().leases().records().apply(lock, job.name(), rule));
        job.store().scheduler().recordChanged(spec());
        return change;
    }

    /** Reads the record, which may be absent, and refuses one of another job. */
    StoreSnapshot read() {
        StoreSnapshot snapshot = job.read(List.of(lock));
        LockRecord record = snapshot.records().get(lock);
        if (!isWholeJob() && record != null && !record.job().equals(job.name())) {
            throw Refusal.badRequest("\"" + lock + "\" belongs to the job \"" + record.job() + "\". Set job to that");
        }
        return snapshot;
    }

    /** Refuses a key that the job's list does not have now. */
    void requireListed() {
        if (KeyCensus.listOf(job).keys().stream()
                .noneMatch(listed -> listed.text().equals(key))) {
            throw Refusal.notFound("\"" + job.name() + "\" has no key " + Refusal.quoted(String.valueOf(key))
                    + ". Keys are case-sensitive; the view keys lists them");
        }
    }

    Refusal noRecord() {
        return Refusal.notFound("The store has no record of the name \"" + lock + "\"");
    }
}
