package io.exclusiveschedule.internal.status;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.Health;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Mishaps;
import io.exclusiveschedule.internal.record.Progress;
import io.exclusiveschedule.internal.record.Times;
import io.exclusiveschedule.internal.record.Trouble;
import io.exclusiveschedule.internal.record.UnreadableStateException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One record at one moment of the store's time: a job's own, or that of one of its keys or dynamic names.
 *
 * @param spec the job's, as it is deployed now
 * @param damage why its state cannot be read, with the cure. The ledger then has only what the other fields tell
 */
public record LockSnapshot(
        LockSpec spec, Ledger ledger, Instant now, @Nullable String damage) {

    private static final Set<Outcome> STOPS = EnumSet.of(Outcome.STOPPED, Outcome.FORCED, Outcome.SHUT_DOWN);

    /** Those that need attention come first, and then those that are paused. */
    public static final Comparator<LockSnapshot> WORST_FIRST = Comparator.comparing(
                    (LockSnapshot lock) -> !lock.verdict().needsAttention())
            .thenComparing(lock -> !lock.record().paused())
            .thenComparing(LockSnapshot::name);

    public LockSnapshot(LockSpec spec, Ledger ledger, Instant now) {
        this(spec, ledger, now, null);
    }

    /** The record of this name among those that were read together. One that is damaged hides no other. */
    public static LockSnapshot in(StoreSnapshot read, LockSpec job, String name) {
        try {
            return new LockSnapshot(job, Ledger.in(read, name, job.job()), read.time());
        } catch (UnreadableStateException damage) {
            LockRecord fields = requireNonNull(read.records().get(name)).withState(null);
            Ledger ledger = Ledger.in(new StoreSnapshot(read.time(), Map.of(name, fields)), name, job.job());
            return new LockSnapshot(job, ledger, read.time(), damage.getMessage());
        }
    }

    /** Those that have a record and are no slots, which a job whose names have no common prefix finds among them. */
    public static List<LockSnapshot> allIn(StoreSnapshot read, LockSpec job, Collection<String> names) {
        return names.stream()
                .filter(read.records()::containsKey)
                .filter(name -> !RecordNames.isReserved(name) || name.startsWith(RecordNames.keyPrefix(job.job())))
                .map(name -> in(read, job, name))
                .toList();
    }

    /** A follower cannot run while its leader's record is damaged, so that counts as its own. */
    public LockSnapshot following(LockSnapshot leader) {
        return damage == null ? new LockSnapshot(spec, ledger, now, leader.damage) : this;
    }

    /** Blank if nothing has happened under the name. */
    public LockRecord record() {
        return ledger.record();
    }

    /** The lock's name, or the key. The record of a very long key has only its beginning. */
    public String name() {
        String name = record().name();
        String prefix = RecordNames.keyPrefix(spec.job());
        return name.startsWith(prefix) ? name.substring(prefix.length()) : name;
    }

    public boolean isHeld() {
        return record().isHeld(now);
    }

    /** How the latest run of any kind ended; empty while it goes on. A holder that died counts as lost. */
    public Optional<Outcome> lastOutcome() {
        return Optional.ofNullable(record().lease())
                .filter(lease -> !isHeld())
                .map(lease -> requireNonNullElse(lease.outcome(), Outcome.LOST));
    }

    public Optional<Trouble> trouble() {
        return Optional.ofNullable(Mishaps.troubleIn(ledger, now));
    }

    public Optional<Silence> silence() {
        return Silence.in(record(), now, spec.lockAtLeastFor());
    }

    /** How long the run will still take at its pace so far; empty unless it has reported some progress and a total. */
    public Optional<Duration> timeLeft() {
        LockRecord.LeasePart lease = record().lease();
        Progress progress = Progress.of(record()).orElse(null);
        if (lease == null || progress == null || !isHeld() || progress.done() == 0 || progress.total() == 0) {
            return Optional.empty();
        }
        // The progress is as old as the renewal that wrote it.
        Instant written = Times.later(
                lease.startedAt(), Times.earlier(now, lease.lockedUntil().minus(spec.lockAtMostFor())));
        double whole =
                (double) Duration.between(lease.startedAt(), written).toMillis() * progress.total() / progress.done();
        long left = (long) whole - Duration.between(lease.startedAt(), now).toMillis();
        return Optional.of(Duration.ofMillis(Math.max(0, left)));
    }

    /** Its trouble, and before that a stop that nothing has followed. */
    List<Trouble> setbacks() {
        return Stream.concat(stop().stream(), trouble().stream()).toList();
    }

    /** Whether it has a setback, or is paused, held back or damaged. */
    public boolean isAmiss() {
        return !setbacks().isEmpty() || record().paused() || silence().isPresent() || damage != null;
    }

    /** Whether this key or name says anything of its job. A key that the latest round has not run may have left the list. */
    boolean countsFor(Ledger job) {
        if (!RecordNames.isReserved(record().name())) {
            return !ledger.isUnscheduled();
        }
        Instant lastRound = Times.later(ledger.state().time(Fact.TRIED_AT), ledger.tick());
        return record().paused()
                || silence().isPresent()
                || !lastRound.isBefore(job.state().time(Fact.TICK))
                || requireNonNullElse(job.state().get(Fact.FAILED_KEYS), List.of())
                        .contains(name());
    }

    /** As far as this record alone tells. */
    public Verdict verdict() {
        List<Verdict> findings = findings();
        setbacks().forEach(setback -> findings.add(finding(setback, Health.FAILING)));
        return Verdict.worstOf(findings);
    }

    /** All that applies, its setbacks aside. */
    List<Verdict> findings() {
        List<Verdict> findings = new ArrayList<>();
        if (damage != null) {
            findings.add(new Verdict(Health.UNKNOWN, damage + "."));
        }
        silence().ifPresent(silence -> findings.add(new Verdict(Health.BLOCKED, silence.description() + ".")));
        if (record().paused()) {
            findings.add(new Verdict(Health.PAUSED, "It was paused" + Words.pause(ledger.state()) + "."));
        }
        if (!isHeld()) {
            findings.add(new Verdict(record().lease() == null ? Health.NOT_RUN : Health.HEALTHY, ""));
        } else if (record().stopRequested()) {
            findings.add(new Verdict(Health.STOPPING, "It has been asked to stop."));
        } else {
            findings.add(new Verdict(Health.RUNNING, ""));
        }
        return findings;
    }

    static Verdict finding(Trouble setback, Health ifFailed) {
        Health health = setback.outcome() == Outcome.LOST
                ? Health.LOST
                : STOPS.contains(setback.outcome()) ? Health.STOPPED : ifFailed;
        return new Verdict(health, (setback.ofTick() ? "A scheduled run " : "A run ") + Words.ending(setback) + ".");
    }

    /** A direct call that came after a stopped tick has not done that tick's work. */
    private Optional<Trouble> stop() {
        LockRecord.LeasePart lease = record().lease();
        LockRecord.SchedulePart tick = record().schedule();
        Outcome ofTick = ledger.outcome(now);
        if (lease == null || isHeld()) {
            return Optional.empty();
        }
        return tick != null && ofTick != null && STOPS.contains(ofTick)
                ? Optional.of(new Trouble(ofTick, true, "", tick.node()))
                : lastOutcome().filter(STOPS::contains).map(outcome -> new Trouble(outcome, false, "", lease.node()));
    }
}
