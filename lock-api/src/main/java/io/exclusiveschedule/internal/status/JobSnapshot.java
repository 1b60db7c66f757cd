package io.exclusiveschedule.internal.status;

import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.internal.record.Due;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.KeyCounts;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.State;
import io.exclusiveschedule.internal.schedule.OwedTicks;
import io.exclusiveschedule.internal.schedule.Plan;
import io.exclusiveschedule.internal.schedule.Planner;
import io.exclusiveschedule.internal.schedule.Situation;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a job stands at one moment of its store's time. A pure function of its plan and its records, which the Java API,
 * the endpoint and the gauges all show.
 *
 * @param leader the record of the job that it follows
 * @param parts the keys or dynamic names that its own record points to: see {@link #partsOf}
 * @param since its last success; without one, the earliest time at which this node knows it to have existed
 * @param faults whole sentences on what keeps its entries from running. They never reach the store, so no record has them
 */
public record JobSnapshot(
        Plan plan,
        LockSnapshot own,
        @Nullable Ledger leader,
        List<LockSnapshot> parts,
        Instant since,
        List<String> faults) {

    /** As far as this one record tells. */
    public static JobSnapshot of(Plan plan, LockSnapshot own) {
        return new JobSnapshot(plan, own, null, List.of(), own.now(), List.of());
    }

    /** The keys and names that a job's own record points to, and that a snapshot therefore needs. */
    public static Set<String> partsOf(Ledger own) {
        Set<String> names = new LinkedHashSet<>(requireNonNullElse(own.state().get(Fact.WATCHED), List.of()));
        requireNonNullElse(own.state().get(Fact.FAILED_KEYS), List.<String>of())
                .forEach(key -> names.add(RecordNames.ofKey(own.record().name(), key)));
        return names;
    }

    public Instant now() {
        return own.now();
    }

    public Ledger ledger() {
        return own.ledger();
    }

    public boolean hasNames() {
        return plan.kind() == Plan.Kind.DYNAMIC;
    }

    public boolean hasKeys() {
        return plan.kind() == Plan.Kind.KEYED;
    }

    /** Whether some node holds its lock, or that of a name on its watchlist. */
    public boolean isRunning() {
        return own.isHeld() || (hasNames() && parts.stream().anyMatch(LockSnapshot::isHeld));
    }

    /** By this node's schedules. */
    public Optional<Due> next() {
        return isScheduled() ? Planner.upcoming(plan, situation()) : Optional.empty();
    }

    public boolean isScheduled() {
        return !plan.schedules().isEmpty() || plan.leader() != null;
    }

    /** For a job with keys, that of the key which is furthest behind. */
    public Optional<Backlog> backlog() {
        return Backlog.of(
                plan.timetable(), plan.spec().everyTick() ? OwedTicks.oldest(plan, situation()) : null, now());
    }

    public long owedTicks() {
        return backlog().map(Backlog::ticks).orElse(0L);
    }

    /** The first tick that no success has followed. It may be still to come. */
    public Optional<Instant> dueAt() {
        return hasNames() ? Optional.empty() : Lateness.dueAt(plan, situation(), since);
    }

    /** How long ago {@link #dueAt} was; zero if it has not come. */
    public Duration overdue() {
        return dueAt().filter(now()::isAfter)
                .map(due -> Duration.between(due, now()))
                .orElse(Duration.ZERO);
    }

    /** The leader's latest tick, while that has given this job nothing to do. */
    public Optional<Instant> waitsFor() {
        return Optional.ofNullable(leader)
                .map(Ledger::tick)
                .filter(tick -> tick.isAfter(ledger().state().time(Fact.FOLLOWED))
                        || keyCounts().orElse(KeyCounts.NONE).waiting() > 0);
    }

    /** As the latest round left them, but for keys that were paused or resumed since; empty while it is open. */
    public Optional<KeyCounts> keyCounts() {
        return countsOfRound().map(round -> {
            int undone = round.failed() + round.skipped();
            int failed = Math.min(undone, failedParts());
            return new KeyCounts(round.done(), round.running(), failed, round.waiting(), undone - failed);
        });
    }

    private Optional<KeyCounts> countsOfRound() {
        State state = ledger().state();
        return hasKeys() && !own.isHeld() && state.time(Fact.KEYS_TICK).equals(ledger().tick())
                ? Optional.of(KeyCounts.in(state))
                : Optional.empty();
    }

    /** The keys or names that are {@linkplain LockSnapshot#isAmiss amiss}, as far as they were read. */
    public List<LockSnapshot> partsAmiss() {
        return parts.stream()
                .filter(part -> part.countsFor(ledger()) && part.isAmiss())
                .sorted(LockSnapshot.WORST_FIRST)
                .toList();
    }

    /** Whether its watchlist can miss something that no round's counts tell of. */
    public boolean needsSurveys() {
        return hasNames()
                || (hasKeys() && ledger().tick() != null && !ledger().state().has(Fact.KEYS_TICK));
    }

    /** Whether there are more keys or names amiss than were read. */
    public boolean hasMoreAmiss() {
        return ledger().state().has(Fact.WATCHED_MORE);
    }

    /** Those among them that ran without success. One that has been paused since counts as paused. */
    List<LockSnapshot> partsFailed() {
        return partsAmiss().stream()
                .filter(part -> !part.setbacks().isEmpty() && !part.record().paused())
                .toList();
    }

    List<LockSnapshot> partsPaused() {
        return partsAmiss().stream().filter(part -> part.record().paused()).toList();
    }

    /** How many keys or names have failed. A round has counted its keys, so those need not all have been read. */
    public int failedParts() {
        Instant roundEnd = Optional.ofNullable(own.record().schedule())
                .map(LockRecord.SchedulePart::finishedAt)
                .orElse(Instant.MAX);
        long pausedSince = partsPaused().stream()
                .filter(key -> !key.setbacks().isEmpty()
                        && !key.ledger().state().time(Fact.PAUSED_AT).isBefore(roundEnd))
                .count();
        return (int) Math.max(
                partsFailed().size(), countsOfRound().orElse(KeyCounts.NONE).failed() - pausedSince);
    }

    public int pausedParts() {
        return partsPaused().size();
    }

    /** Whether the job, or one of its keys or names, has lost its holder and not succeeded since. */
    public boolean hasLostItsHolder() {
        return Stream.concat(Stream.of(own), partsAmiss().stream())
                .flatMap(lock -> lock.trouble().stream())
                .anyMatch(trouble -> trouble.outcome() == Outcome.LOST);
    }

    /** What holds back the job, or else the first of its keys or names that is held back, with the cure. */
    public Optional<String> warning() {
        return own.silence()
                .map(Silence::description)
                .or(() -> parts.stream()
                        .flatMap(part ->
                                part.silence().stream().map(silence -> label(part) + ": " + silence.description()))
                        .findFirst());
    }

    /** The cron ticks from after one time through another that did not run and will not, as far as the record tells. */
    public Stream<Instant> missedTicks(Instant after, Instant through) {
        return Lateness.missedTicks(plan, situation(), after, through);
    }

    String label(LockSnapshot part) {
        return (hasKeys() ? "Key \"" : "\"") + part.name() + "\"";
    }

    private Situation situation() {
        Instant now = now();
        return new Situation(ledger(), leader, now, now, now, now, null, now);
    }
}
