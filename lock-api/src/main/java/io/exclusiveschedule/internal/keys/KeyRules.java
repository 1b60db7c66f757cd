package io.exclusiveschedule.internal.keys;

import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.internal.record.Due;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.State;
import io.exclusiveschedule.internal.record.Step;
import io.exclusiveschedule.internal.record.Times;
import io.exclusiveschedule.internal.record.Timetable;
import io.exclusiveschedule.internal.schedule.RecordSweeper;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What each key's record means for one round. Pure. A key's attempts follow the rules of {@link Due}, as a whole job's
 * do; the round's record adds what operators have ordered for all keys, so that no order costs a write for each.
 */
public final class KeyRules {

    /** Nothing tells a round that a key was resumed. */
    private static final Duration PAUSE_POLL = Duration.ofSeconds(10);

    private final LockSpec spec;
    private final Timetable timetable;
    private final Ledger round;
    private final State orders;
    private final Instant tick;

    /** Before the first round, every key is waiting. */
    public KeyRules(LockSpec spec, Timetable timetable, Ledger round) {
        this.spec = spec;
        this.timetable = timetable;
        this.round = round;
        this.orders = round.state();
        this.tick = orders.time(Fact.TICK);
    }

    /**
     * How a key stands.
     *
     * @param namesake the leader's key of the same text, in a job that follows one with keys
     */
    public Standing standing(String key, Ledger ledger, @Nullable Ledger namesake, Instant now) {
        Instant oldest = spec.everyTick() ? oldestOwed(ledger) : null;
        Instant order = orderFor(ledger);
        boolean repeat = !spec.everyTick()
                && !orders.has(Fact.ONLY_ASKED)
                && !round.isStopped()
                && ledger.state().time(Fact.ANSWERED).isBefore(orders.time(Fact.REPEAT_ALL));
        if (round.tick() == null) {
            return Standing.parked(KeyState.WAITING, null);
        }
        if (!repeat && (spec.everyTick() ? oldest == null : hasSucceeded(ledger, now))) {
            return Standing.parked(KeyState.DONE, null);
        }
        if (ledger.record().isHeld(now)) {
            return new Standing(KeyState.RUNNING, null, now, null, oldest);
        }
        if (ledger.record().paused()) {
            return new Standing(KeyState.SKIPPED, null, now.plus(PAUSE_POLL), null, oldest);
        }
        if (namesake != null && namesake.state().time(Fact.SUCCEEDED).isBefore(tick) && !isAsked(ledger)) {
            return Standing.parked(KeyState.WAITING, oldest);
        }
        LockSpec lock = spec.withKey(key);
        Step.Note expired = oldest == null
                ? null
                : Step.Note.ofExpired(lock, ledger, timetable, oldest, now).orElse(null);
        if (expired != null) {
            return new Standing(KeyState.WAITING, expired, now, null, oldest);
        }
        Instant wanted = requireNonNullElse(oldest, tick);
        boolean tried = wanted.equals(ledger.tick()) && ledger.attempts() > 0;
        Due due = ledger.state().time(Fact.ANSWERED).isBefore(order)
                ? new Due(now, wanted, tried ? Due.Cause.RETRY : Due.Cause.TICK)
                : due(ledger, oldest, now);
        // Under everyTick a key that is due runs in any round, since nothing else would make up for it before the next
        // tick.
        boolean excluded =
                (round.isStopped() || (orders.has(Fact.ONLY_ASKED) && !spec.everyTick())) && !isAsked(ledger);
        if (due == null || excluded || due.at().isAfter(now)) {
            Instant retryAt = due == null || round.isStopped() ? null : due.at();
            // One that was granted and given back must keep a round that leaves it out from succeeding.
            boolean failed = tried || (retryAt != null && wanted.equals(ledger.tick()));
            return new Standing(
                    failed ? KeyState.FAILED : KeyState.WAITING, null, excluded ? null : retryAt, retryAt, oldest);
        }
        Instant free = ledger.record().notBefore();
        if (free.isAfter(now)) {
            // A first attempt is skipped by lockAtLeastFor. A further one waits, and holds up no tick.
            boolean skipped = due.cause() == Due.Cause.TICK && !spec.everyTick();
            return new Standing(
                    skipped ? KeyState.SKIPPED : KeyState.RUNNING, null, skipped ? null : free, null, oldest);
        }
        Step.Start start = Step.Start.of(lock, ledger, due.tick(), due.cause(), now)
                .with(state -> state.with(Fact.WAITING_AFTER, null).withAtLeast(Fact.ANSWERED, order));
        return new Standing(
                KeyState.WAITING,
                spec.everyTick()
                        ? start.with(state -> listed(ledger, state, now).with(Fact.TRIED_AT, tick))
                        : start,
                now,
                null,
                oldest);
    }

    /** Under {@code everyTick}, the note that this round has listed a key which it did not run; null if it has one. */
    public Step.@Nullable Note listing(Ledger ledger, Instant now) {
        return spec.everyTick() && ledger.state().time(Fact.LISTED).isBefore(tick)
                ? new Step.Note(ledger.with(listed(ledger, ledger.state(), now)), null)
                : null;
    }

    /** Under {@code everyTick}, the first tick up to the round's that the key has yet to do. */
    public @Nullable Instant oldestOwed(Ledger ledger) {
        Instant oldest = nextToDo(ledger);
        return oldest == null || oldest.isAfter(tick) ? null : oldest;
    }

    /** The same, whether or not a round has been opened for that tick, or its time has come. */
    public @Nullable Instant nextToDo(Ledger ledger) {
        return timetable.firstAfter(settledThrough(ledger));
    }

    private @Nullable Due due(Ledger ledger, @Nullable Instant oldest, Instant now) {
        if (oldest != null) {
            return Due.ofOldest(spec, ledger, oldest, tick, now, now).orElse(null);
        }
        Due newer = ledger.hasServed(tick) ? null : new Due(now, tick, Due.Cause.TICK);
        boolean ofStoppedRound =
                newer != null && !ledger.state().time(Fact.TICK).isAfter(orders.time(Fact.STOPPED_THROUGH));
        return ofStoppedRound
                ? newer
                : Due.ofLatest(spec, ledger, newer, now, now).orElse(null);
    }

    private boolean hasSucceeded(Ledger ledger, Instant now) {
        return ledger.hasServed(tick) && (!tick.equals(ledger.tick()) || ledger.outcome(now) == Outcome.SUCCEEDED);
    }

    /** Whether an operator has asked for this very key, and has not stopped the round since. */
    private boolean isAsked(Ledger ledger) {
        return tick.equals(ledger.state().get(Fact.ASKED_FOR))
                && ledger.state().time(Fact.ASKED).isAfter(orders.time(Fact.STOP));
    }

    private Instant orderFor(Ledger ledger) {
        Instant forAll = Times.later(orders.time(Fact.RETRY_ALL), orders.get(Fact.REPEAT_ALL));
        return Times.later(forAll, isAsked(ledger) ? ledger.state().get(Fact.ASKED) : null);
    }

    /** A key that was up to date when a round left it out owes nothing from before that round. */
    private Instant settledThrough(Ledger ledger) {
        Instant deployed = ledger.owesAfter(deployed(), orders);
        Instant settled = Stream.of(orders.time(Fact.SETTLED), deployed).reduce(ledger.settledThrough(), Times::later);
        Instant listed = ledger.state().time(Fact.LISTED);
        boolean leftOut = listed.isBefore(orders.time(Fact.LAST_LIST)) && !listed.isAfter(settled);
        return leftOut ? Times.later(settled, orders.get(Fact.LAST_LIST)) : settled;
    }

    private Instant deployed() {
        return Times.later(orders.time(Fact.SCHEDULE_SINCE), orders.get(Fact.EVERY_TICK_SINCE));
    }

    // The deployment stays out of a key's facts, because the key's receipt may yet show that it is an earlier one.
    private State listed(Ledger ledger, State state, Instant now) {
        Instant settled = settledThrough(ledger);
        return state.withAtLeast(Fact.SETTLED, settled.equals(deployed()) ? null : settled)
                .withAtLeast(Fact.PASSED_OVER, settled.equals(orders.get(Fact.PASSED_OVER)) ? settled : null)
                .withAtLeast(Fact.NEW_SINCE, newSince(ledger, settled, now))
                .withAtLeast(Fact.LISTED, tick);
    }

    /** A receipt can disprove only the absence of a key that had no record, and none that its record has seen since. */
    private @Nullable Instant newSince(Ledger ledger, Instant settled, Instant now) {
        if (!settled.equals(orders.get(Fact.LAST_LIST)) || !settled.isAfter(ledger.settledThrough())) {
            return null;
        }
        if (ledger.state().has(Fact.LISTED)) {
            return now;
        }
        // Before the job's record began, the key may have left up to date. Not so if the last round found it behind.
        boolean wasBehind = requireNonNullElse(orders.get(Fact.FAILED_KEYS), List.<String>of()).stream()
                .anyMatch(key -> RecordNames.ofKey(spec.job(), key)
                        .equals(ledger.record().name()));
        return Times.later(now.minus(RecordSweeper.idleTimeOf(spec)), wasBehind ? null : orders.get(Fact.WRITTEN_ANEW));
    }

    /**
     * How a key stands in a round.
     *
     * @param step a start or a note that is to be made now
     * @param lookAt when its record is worth reading again; null if only an operator's order can change anything
     * @param retryAt when it is due for a retry, or for a first attempt that this round may not make
     * @param oldestOwed under {@code everyTick}
     */
    public record Standing(
            KeyState state,
            @Nullable Step step,
            @Nullable Instant lookAt,
            @Nullable Instant retryAt,
            @Nullable Instant oldestOwed) {

        /** A key whose state cannot be read fails alone. */
        public static final Standing DAMAGED = parked(KeyState.FAILED, null);

        static Standing parked(KeyState state, @Nullable Instant oldestOwed) {
            return new Standing(state, null, null, null, oldestOwed);
        }
    }
}
