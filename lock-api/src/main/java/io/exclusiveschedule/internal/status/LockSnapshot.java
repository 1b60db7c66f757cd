package io.exclusiveschedule.internal.status;

import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.Health;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Progress;
import io.exclusiveschedule.internal.record.Times;
import io.exclusiveschedule.internal.record.Trouble;
import io.exclusiveschedule.internal.record.UnreadableStateException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One record at one moment of the store's time: a job's own, or that of one of its keys or dynamic names.
 *
 * @param spec the job's, as it is deployed now
 */
public record LockSnapshot(LockSpec spec, Ledger ledger, Instant now) {

    /** Those that need attention come first, and then those that are paused. */
    public static final Comparator<LockSnapshot> WORST_FIRST = Comparator.comparing(
                    (LockSnapshot lock) -> !lock.verdict().health().needsAttention())
            .thenComparing(lock -> !lock.record().paused())
            .thenComparing(LockSnapshot::name);

    /** Those that can be read: a key or name with a damaged state is reported by its own runs. */
    public static List<LockSnapshot> allIn(StoreSnapshot read, LockSpec job, Collection<String> names) {
        List<LockSnapshot> locks = new ArrayList<>();
        for (String name : names) {
            try {
                if (read.records().containsKey(name)) {
                    locks.add(new LockSnapshot(job, Ledger.in(read, name, job.job()), read.time()));
                }
            } catch (UnreadableStateException damage) {
                // The others are still worth showing.
            }
        }
        return locks;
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
        return Optional.ofNullable(Trouble.in(ledger, now));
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

    /** Whether it is troubled, paused or held back. */
    public boolean isAmiss() {
        return trouble().isPresent() || record().paused() || silence().isPresent();
    }

    /** As far as this record alone tells. */
    public Verdict verdict() {
        List<Verdict> findings = findings();
        trouble().ifPresent(trouble -> findings.add(failing(trouble, false)));
        return Verdict.worstOf(findings);
    }

    /** All that applies, its trouble aside. */
    List<Verdict> findings() {
        List<Verdict> findings = new ArrayList<>();
        silence().ifPresent(silence -> findings.add(new Verdict(Health.BLOCKED, silence.description() + ".")));
        if (record().paused()) {
            findings.add(new Verdict(Health.PAUSED, "It was paused" + Words.pause(ledger.state()) + "."));
        }
        LockRecord.LeasePart lease = record().lease();
        if (lease == null) {
            findings.add(new Verdict(Health.NOT_RUN, ""));
        } else if (!isHeld()) {
            findings.add(stop(lease).orElse(new Verdict(Health.HEALTHY, "")));
        } else if (record().stopRequested()) {
            findings.add(new Verdict(Health.STOPPING, "It has been asked to stop."));
        } else {
            findings.add(new Verdict(Health.RUNNING, ""));
        }
        return findings;
    }

    Verdict failing(Trouble trouble, boolean retrying) {
        Health health = trouble.outcome() == Outcome.LOST ? Health.LOST : retrying ? Health.RETRYING : Health.FAILING;
        return new Verdict(health, (trouble.ofTick() ? "A scheduled run " : "A run ") + Words.ending(trouble) + ".");
    }

    /** A direct call that came after a stopped tick has not done that tick's work. */
    private Optional<Verdict> stop(LockRecord.LeasePart lease) {
        LockRecord.SchedulePart tick = record().schedule();
        return stop("The last run ", lease.outcome(), lease.node())
                .or(() -> tick == null ? Optional.empty() : stop("The last tick ", ledger.outcome(now), tick.node()));
    }

    private static Optional<Verdict> stop(String subject, @Nullable Outcome outcome, String node) {
        return outcome == Outcome.STOPPED || outcome == Outcome.FORCED || outcome == Outcome.SHUT_DOWN
                ? Optional.of(new Verdict(Health.STOPPED, subject + Words.ending(outcome, node) + "."))
                : Optional.empty();
    }
}
