package io.exclusiveschedule.spring.internal.operate;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.keys.KeyList;
import io.exclusiveschedule.internal.keys.Rounds;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Records;
import io.exclusiveschedule.internal.schedule.Plan;
import io.exclusiveschedule.internal.status.LockSnapshot;
import io.exclusiveschedule.spring.internal.declare.ForEach;
import io.exclusiveschedule.spring.internal.trigger.GivenEntries;
import io.exclusiveschedule.spring.internal.trigger.KnownJob;
import io.exclusiveschedule.spring.internal.trigger.KnownJobs;
import io.exclusiveschedule.spring.internal.trigger.RunningJob;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
    private static final int READ_AT_ONCE = 1_000;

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
        if (job.entries().isPresent()) {
            return entry(job.entries().get());
        }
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

    private RunningJob entry(GivenEntries entries) {
        if (isWholeJob()) {
            throw Refusal.badRequest("\"" + lock + "\" has a schedule for each of its entries. Name one, like \""
                    + entries.lockOf("<key>") + "\"; JobHandle.backfill takes its key");
        }
        return entries.find(lock)
                .orElseThrow(() -> Refusal.notFound("\"" + job.name() + "\" has no entry " + Refusal.quoted(lock)
                        + ". Names begin with \"" + entries.lockOf("") + "\", and the log says if one is bad"));
    }

    /** The job's, or for an entry of {@code scheduleAll} its own. */
    Plan plan() {
        return job.entries().isPresent() && !isWholeJob()
                ? callable().dispatcher().plan()
                : job.plan();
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

    /** The records of these keys, read a thousand at a time as the stream is used. */
    Stream<Ledger> ledgersOf(List<KeyList.Key> keys) {
        return IntStream.iterate(0, from -> from < keys.size(), from -> from + READ_AT_ONCE)
                .mapToObj(from -> keys.subList(from, Math.min(keys.size(), from + READ_AT_ONCE)).stream()
                        .map(listed -> RecordNames.ofKey(job.name(), listed.text()))
                        .toList())
                .flatMap(names -> {
                    StoreSnapshot read = records().read(names);
                    return names.stream().map(name -> Ledger.in(read, name, job.name()));
                });
    }

    /** Those of the job's list that have these texts, or all if none is given. Refuses one that the list lacks. */
    List<KeyList.Key> listed(List<String> texts) {
        Set<String> wanted = texts.stream().map(this::keyText).collect(Collectors.toCollection(LinkedHashSet::new));
        List<KeyList.Key> found = keys().keys().stream()
                .filter(listed -> texts.isEmpty() || wanted.remove(listed.text()))
                .toList();
        if (!wanted.isEmpty()) {
            throw Refusal.notFound("\"" + job.name() + "\" has no key "
                    + Refusal.quoted(wanted.iterator().next()) + ". Keys are case-sensitive; the view keys lists them");
        }
        return found;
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
        listed(List.of(requireNonNull(key)));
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
