package io.exclusiveschedule.internal.status;

import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Gap;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.State;
import io.exclusiveschedule.internal.record.Times;
import io.exclusiveschedule.internal.schedule.OwedTicks;
import io.exclusiveschedule.internal.schedule.Plan;
import io.exclusiveschedule.internal.schedule.Planner;
import io.exclusiveschedule.internal.schedule.Situation;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** From when a job is late, and which ticks it has missed. Pure. */
final class Lateness {

    /** A tick is overdue from its first instant. Within this time it is merely on its way. */
    static final Duration GRACE = Duration.ofMinutes(1);

    /** No run is expected to take longer to start. */
    private static final Duration TIME_TO_START = Duration.ofSeconds(10);

    private Lateness() {}

    /**
     * The first tick that no success has followed.
     *
     * @param since stands in where the record knows neither a tick that succeeded nor when the schedule began
     */
    static Optional<Instant> dueAt(Plan plan, Situation situation, Instant since) {
        Ledger ledger = situation.ledger();
        State state = ledger.state();
        if (plan.spec().everyTick()) {
            return Optional.ofNullable(OwedTicks.oldest(plan, situation))
                    .or(() -> Optional.ofNullable(plan.timetable().firstAfter(situation.now())));
        }
        if (plan.kind() == Plan.Kind.UNCOUNTED) {
            return firstAfter(plan, since);
        }
        LockRecord.SchedulePart last = ledger.record().schedule();
        Instant succeeded = state.get(Fact.SUCCEEDED);
        Instant began = plan.timetable().isEmpty() ? null : state.get(Fact.SCHEDULE_SINCE);
        if (last != null && last.tick().equals(succeeded)) {
            // Ticks that fell in that run were skipped. A node whose clock is ahead finishes a tick before the store
            // thinks it due, which serves that tick, but not those that it has jumped over.
            return firstAfter(plan, Times.later(requireNonNullElse(last.finishedAt(), last.tick()), began))
                    .flatMap(due -> due.equals(last.tick()) ? firstAfter(plan, due) : Optional.of(due));
        }
        Instant served = succeeded != null ? Times.later(succeeded, began) : requireNonNullElse(began, since);
        return firstAfter(plan, served).map(due -> Times.earlier(due, ledger.tick()));
    }

    static Optional<Instant> firstAfter(Plan plan, Instant time) {
        return plan.schedules().stream()
                .flatMap(schedule -> schedule.dueAfter(time).stream())
                .min(Comparator.naturalOrder());
    }

    /**
     * The cron ticks from after one time through another that did not run and will not, oldest first. Left out are
     * those of an earlier schedule, and of gaps that the record no longer has.
     */
    static Stream<Instant> missedTicks(Plan plan, Situation situation, Instant after, Instant through) {
        Ledger ledger = situation.ledger();
        State state = ledger.state();
        if (!Objects.equals(plan.fingerprint(), state.get(Fact.SCHEDULE)) || ledger.tick() == null) {
            return Stream.empty();
        }
        List<Gap> gaps = new ArrayList<>(requireNonNullElse(state.get(Fact.GAPS), List.of()));
        if (!plan.spec().everyTick()) {
            // The latest tick may yet run: after a round, a rerun or an outage.
            Instant latest = plan.timetable().latestBetween(ledger.servedThrough(), situation.now());
            boolean mayRun = ledger.record().isHeld(situation.now())
                    || Planner.upcoming(plan, situation)
                            .filter(due -> due.tick().equals(latest))
                            .isPresent();
            gaps.add(new Gap(
                    ledger.servedThrough(),
                    Times.earlier(situation.now().minus(TIME_TO_START), mayRun ? latest : null)));
        }
        Instant from = Times.later(after, state.get(Fact.SCHEDULE_SINCE));
        return gaps.stream()
                .sorted(Comparator.comparing(Gap::after))
                .flatMap(gap -> plan.timetable()
                        .between(
                                Times.later(from, gap.after()),
                                Times.earlier(through, gap.before().minusMillis(1))));
    }
}
