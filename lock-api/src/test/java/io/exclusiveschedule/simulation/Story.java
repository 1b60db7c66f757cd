package io.exclusiveschedule.simulation;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.Window;
import io.exclusiveschedule.internal.lease.ManualWorkers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What happened in one history, as the store, the jobs and the operator saw it. Nothing here reads a record's state. */
final class Story {

    static final Instant START = Instant.parse("2026-01-05T00:00:07Z");

    final Options options;
    final ManualWorkers time;
    final List<Grant> grants = new ArrayList<>();
    final List<Order> orders = new ArrayList<>();
    final List<RunEvent.GaveUp> givenUp = new ArrayList<>();
    final List<Loss> losses = new ArrayList<>();
    final List<String> broken = new ArrayList<>();
    private final List<Supplier<String>> lines = new ArrayList<>();

    Story(Options options, ManualWorkers time) {
        this.options = options;
        this.time = time;
    }

    Instant now() {
        return time.instant();
    }

    void note(Object... words) {
        Instant at = now();
        lines.add(() -> shown(at) + " " + Stream.of(words).map(Story::shown).collect(Collectors.joining(" ")));
    }

    void require(boolean kept, String promise, Object... words) {
        if (!kept) {
            broken.add(promise);
            note(Stream.concat(Stream.of("BROKEN: " + promise + ":"), Stream.of(words))
                    .toArray());
        }
    }

    /** The grants of ticks under this lock that were not given back unused. */
    List<Grant> attempts(String lock) {
        return grants.stream()
                .filter(grant -> grant.lock.equals(lock) && grant.tick != null && grant.outcome != Outcome.NOT_STARTED)
                .toList();
    }

    Stream<Order> orders(Order.Kind kind, String lock) {
        return orders.stream().filter(order -> order.kind == kind && order.lock.equals(lock));
    }

    /** Whether an operator has skipped this tick, for the lock or for its job. */
    boolean wasSkipped(LockSpec lock, Instant tick) {
        return Stream.concat(orders(Order.Kind.SKIP, lock.name()), orders(Order.Kind.SKIP, lock.job()))
                .anyMatch(skip -> !skip.tick.isBefore(tick));
    }

    /** Whether the lock was paused at some moment in this time. */
    boolean wasPaused(String lock, Instant from, Instant until) {
        return orders(Order.Kind.PAUSE, lock)
                .anyMatch(pause -> !pause.at.isAfter(until) && !resumeOf(pause).isBefore(from));
    }

    Instant resumeOf(Order pause) {
        return orders(Order.Kind.RESUME, pause.lock)
                .map(Order::at)
                .filter(at -> at.isAfter(pause.at))
                .findFirst()
                .orElse(Instant.MAX);
    }

    private static String shown(Object word) {
        return word instanceof Instant at
                ? "%.3f".formatted(at.toEpochMilli() % 86_400_000 / 1e3)
                : String.valueOf(word);
    }

    @Override
    public String toString() {
        return options + "\n" + lines.stream().map(Supplier::get).collect(Collectors.joining("\n"));
    }

    /**
     * What an operator did.
     *
     * @param tick the tick that it was about
     */
    record Order(Kind kind, String lock, Instant tick, Instant at) {

        enum Kind {
            PAUSE,
            RESUME,
            STOP,
            RETRY,
            REPEAT,
            SKIP
        }
    }

    /** The store has lost a record. */
    record Loss(String lock, Instant at) {}

    /** A lease as the store granted and released it, and the work that was done under it. */
    static final class Grant {

        final LockSpec spec;
        final String lock;
        final String owner;
        final String node;
        final long token;
        final Instant tick;
        final Instant at;
        final boolean byHand;
        Instant lockedUntil;
        Outcome outcome;
        Instant releasedAt;
        Instant workBegan;
        Instant workEnded;
        Instant committedAt;
        Window window;
        boolean backfill;

        Grant(Claim claim, Acquisition.Granted granted, boolean byHand) {
            this.spec = claim.request().spec();
            this.lock = spec.name();
            this.owner = claim.request().owner();
            this.node = claim.request().node();
            this.token = granted.token();
            this.tick = claim.isDirect() ? null : claim.tick();
            this.at = granted.startedAt();
            this.lockedUntil = at.plus(spec.lockAtMostFor());
            this.byHand = byHand;
        }

        boolean isAtWork() {
            return workBegan != null && workEnded == null;
        }

        boolean hasFailed() {
            return outcome == Outcome.FAILED || outcome == Outcome.TIMED_OUT;
        }

        boolean hasCrashed(Instant now) {
            return outcome == Outcome.LOST || (outcome == null && !lockedUntil.isAfter(now));
        }

        @Override
        public String toString() {
            return lock.strip() + "@" + (tick == null ? "call" : shown(tick));
        }
    }
}
