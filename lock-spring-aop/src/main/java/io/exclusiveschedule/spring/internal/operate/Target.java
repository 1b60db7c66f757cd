package io.exclusiveschedule.spring.internal.operate;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.keys.KeyList;
import io.exclusiveschedule.internal.keys.Rounds;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Records;
import io.exclusiveschedule.internal.status.LockSnapshot;
import io.exclusiveschedule.spring.internal.declare.ForEach;
import io.exclusiveschedule.spring.internal.trigger.KnownJob;
import io.exclusiveschedule.spring.internal.trigger.KnownJobs;
import io.exclusiveschedule.spring.internal.trigger.RunningJob;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an operation is meant for: a job, or one of its dynamic names or keys.
 *
 * @param lock the name of its record
 * @param key the key's text, if it is a key's record
 * @param method narrows a name that several methods share
 */
public record Target(
        KnownJob job,
        String lock,
        @Nullable String key,
        @Nullable String method) {

    private static final int MOST_SUGGESTIONS = 30;

    public static Target whole(KnownJob job) {
        return new Target(job, job.name(), null, null);
    }

    /** More than one only if the name is used on several stores. */
    static List<KnownJob> jobsNamed(KnownJobs jobs, @Nullable String job) {
        if (job == null || job.isBlank()) {
            throw Refusal.badRequest("Set job to the job's declared name");
        }
        List<KnownJob> found = jobs.named(job.strip());
        if (found.isEmpty()) {
            List<KnownJob> all = jobs.all();
            throw Refusal.notFound("There is no job " + Refusal.quoted(job) + ". Names are case-sensitive; use one of "
                    + all.subList(0, Math.min(all.size(), MOST_SUGGESTIONS))
                    + (all.size() > MOST_SUGGESTIONS ? ", or another of the " + all.size() : ""));
        }
        return found;
    }

    /** The whole job of this name, narrowed to a method if that is given. */
    public static Target find(KnownJobs jobs, @Nullable String job, @Nullable String method) {
        List<KnownJob> named = jobsNamed(jobs, job);
        String name = Refusal.quoted(named.get(0).name());
        List<String> all =
                named.stream().flatMap(known -> known.methodNames().stream()).toList();
        List<KnownJob> found = named.stream()
                .filter(known -> method == null || known.methodNames().contains(method.strip()))
                .toList();
        if (method != null && found.isEmpty()) {
            throw Refusal.notFound("The job " + name + " has no method " + Refusal.quoted(method)
                    + (all.isEmpty() ? ". Leave method out" : ". Use one of " + all));
        }
        if (found.size() > 1) {
            throw Refusal.badRequest("The job " + name + " is on several stores. Set method to one of " + all);
        }
        return new Target(found.get(0), found.get(0).name(), null, method == null ? null : method.strip());
    }

    /** One name or key of this job, if either is given. Checks only its form. */
    Target part(@Nullable String name, @Nullable String key) {
        boolean named = name != null && !name.strip().equals(job.name());
        if (named && !job.hasDynamicName()) {
            throw Refusal.badRequest("\"" + job.name() + "\" has no dynamic names. "
                    + (job.forEach().isPresent() ? "Set key in place of name" : "Leave name out"));
        }
        if (key != null) {
            String text = keyText(key);
            return new Target(
                    job, Refusal.ifInvalid(() -> job.spec().withKey(text).name()), text, method);
        }
        return name == null || !named
                ? this
                : new Target(
                        job,
                        Refusal.ifInvalid(() -> LockSpec.named(name.strip()).name()),
                        null,
                        method);
    }

    private String keyText(String key) {
        ForEach keys = job.forEach()
                .orElseThrow(() -> Refusal.badRequest("\"" + job.name() + "\" has no keys. "
                        + (job.hasDynamicName() ? "Set name in place of key" : "Leave key out")));
        try {
            return keys.keyOf(key.strip()).text();
        } catch (RuntimeException unconvertible) {
            throw Refusal.badRequest("key = " + Refusal.quoted(key) + " does not fit the parameter of "
                    + job.methodNames() + ". Write it as the view keys does");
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

    /** The one method or task that a run or a retry calls. */
    RunningJob callable() {
        List<RunningJob> callable = job.callable().stream()
                .filter(host -> method == null || host.toString().equals(method))
                .toList();
        if (callable.isEmpty()) {
            throw Refusal.badRequest("\"" + job.name() + "\" cannot be run from here, because "
                    + (method == null ? job.methodNames() : List.of(method))
                    + " takes arguments. Run a job without arguments that calls it");
        }
        if (callable.size() > 1) {
            throw Refusal.badRequest(
                    "Several methods share the name \"" + job.name() + "\". Set method to one of " + callable);
        }
        if (!callable.get(0).isLive()) {
            throw Refusal.notFound("\"" + job.name() + "\" has been cancelled on this node. Schedule it again first");
        }
        return callable.get(0);
    }

    Records records() {
        return job.store().leases().records();
    }

    /** Applies the rule, and tells this node's schedule, which then need not wait for its next poll. */
    Records.Change apply(Records.Rule rule) {
        Records.Change change = records().apply(lock, job.name(), rule);
        job.store().scheduler().recordChanged(spec());
        return change;
    }

    /** Reads the record, which may be blank, and refuses one of another job. */
    LockSnapshot read() {
        StoreSnapshot snapshot = records().read(List.of(lock));
        Ledger ledger = Ledger.in(snapshot, lock, job.name());
        String owner = ledger.record().job();
        if (!isWholeJob() && !owner.equals(job.name())) {
            throw Refusal.badRequest("\"" + lock + "\" belongs to the job \"" + owner + "\". Set job to that");
        }
        return new LockSnapshot(job.spec(), ledger, snapshot.time());
    }

    boolean hasRecord() {
        return read().ledger().stored() != null;
    }

    /** Refuses a name that has no record, and a key that has none and is not on the list. */
    void requireKnown() {
        if (isWholeJob() || hasRecord()) {
            return;
        }
        if (key == null) {
            throw Refusal.notFound("The store has no record of the name \"" + lock + "\"");
        }
        requireListed();
    }

    /** Refuses a key that the job's list does not have now. */
    void requireListed() {
        if (keys().keys().stream().noneMatch(listed -> listed.text().equals(key))) {
            throw Refusal.notFound("\"" + job.name() + "\" has no key " + Refusal.quoted(String.valueOf(key))
                    + ". Keys are case-sensitive; the view keys lists them");
        }
    }

    /** Evaluates the job's {@code forEach}. */
    KeyList keys() {
        ForEach keys = job.forEach()
                .orElseThrow(
                        () -> Refusal.badRequest("\"" + job.name() + "\" has no keys. Ask for a job with forEach"));
        try {
            return keys.evaluate(job.spec());
        } catch (RuntimeException failure) {
            throw Refusal.failed("The keys of \"" + job.name() + "\" could not be worked out: " + failure, failure);
        }
    }
}
