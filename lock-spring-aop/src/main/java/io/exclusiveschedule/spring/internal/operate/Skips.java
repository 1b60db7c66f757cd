package io.exclusiveschedule.spring.internal.operate;

import io.exclusiveschedule.internal.keys.KeyList;
import io.exclusiveschedule.internal.keys.KeyRules;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Orders;
import io.exclusiveschedule.internal.record.Records;
import io.exclusiveschedule.internal.record.Timetable;
import io.exclusiveschedule.internal.schedule.OwedTicks;
import io.exclusiveschedule.internal.schedule.Plan;
import io.exclusiveschedule.internal.schedule.Situation;
import io.exclusiveschedule.internal.status.Backlog;
import io.exclusiveschedule.internal.status.LockSnapshot;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives up ticks that a job owes under {@code everyTick}. */
public final class Skips {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);

    private Skips() {}

    /**
     * Changes nothing unless all keys are on the list.
     *
     * @param keys none for all, those that have left the list included
     * @param preview whether only to check and count
     */
    public static TickRuns skip(Target job, Instant through, List<String> keys, boolean preview) {
        Plan plan = job.plan();
        if (!plan.spec().everyTick()) {
            throw Refusal.badRequest("\"" + job.lock() + "\" does not have everyTick, so it owes no old ticks. To keep"
                    + " it from running, pause it");
        }
        if (plan.timetable().isEmpty()) {
            throw Refusal.conflict("\"" + job.lock() + "\" has no schedule on this node. Ask another");
        }
        LockSnapshot own = job.read();
        Parameters.refuseFutureTicks("through", through, plan.timetable(), own.now());
        List<KeyList.Key> listed = keys.isEmpty() && job.job().forEach().isEmpty() ? List.of() : job.listed(keys);
        TickRuns skipped = count(plan.timetable(), oldestOwed(job, own, listed), through);
        Instant last = skipped.last();
        if (preview || last == null) {
            return skipped;
        }

        Records.Rule skip = (ledger, now) -> Orders.skip(ledger, last, now);
        if (keys.isEmpty()) {
            job.apply(skip);
        } else {
            listed.forEach(key -> job.part(null, key.text()).apply(skip));
            // Only a round runs the ticks that those held up, and counts anew how far the job is behind.
            job.apply((round, now) -> round.isRound() ? Orders.askRound(round, now) : round);
        }
        log.warn(
                "\"{}\" was told to skip {} runs, for the ticks from {} to {}{}",
                job.lock(),
                skipped.runs(),
                skipped.first(),
                last,
                keys.isEmpty()
                        ? ""
                        : " of the keys "
                                + listed.stream().map(KeyList.Key::text).toList());
        return skipped;
    }

    /** For each of the keys, or for a job without any, the first tick that it has yet to do. That may be still to come. */
    static Stream<Instant> oldestOwed(Target job, LockSnapshot own, List<KeyList.Key> keys) {
        Plan plan = job.plan();
        if (job.job().forEach().isEmpty() || !own.ledger().state().has(Fact.EVERY_TICK_SINCE)) {
            return Stream.ofNullable(OwedTicks.oldest(plan, Situation.of(own.ledger(), own.now())));
        }
        KeyRules rules = new KeyRules(plan.spec(), plan.timetable(), own.ledger());
        return job.ledgersOf(keys).flatMap(key -> Stream.ofNullable(rules.nextToDo(key)));
    }

    /** Keys that are behind mostly share their oldest tick, so the timetable is walked once for each that there is. */
    private static TickRuns count(Timetable timetable, Stream<Instant> oldestOwed, Instant through) {
        Map<Instant, Long> keysFrom =
                oldestOwed.collect(Collectors.groupingBy(oldest -> oldest, Collectors.counting()));
        long runs = 0;
        Backlog longest = null;
        for (Map.Entry<Instant, Long> keys : keysFrom.entrySet()) {
            Backlog backlog = Backlog.of(timetable, keys.getKey(), through).orElse(null);
            if (backlog != null) {
                runs += backlog.ticks() * keys.getValue();
                longest = longest == null || backlog.oldest().isBefore(longest.oldest()) ? backlog : longest;
            }
        }
        return longest == null
                ? new TickRuns(0, 0, null, null)
                : new TickRuns(runs, longest.ticks(), longest.oldest(), longest.latest());
    }
}
