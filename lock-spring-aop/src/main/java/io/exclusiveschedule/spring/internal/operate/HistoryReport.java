package io.exclusiveschedule.spring.internal.operate;

import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryFailure;
import io.exclusiveschedule.internal.history.HistoryPage;
import io.exclusiveschedule.internal.history.HistoryReader;
import io.exclusiveschedule.internal.history.HistoryRun;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.internal.record.Timetable;
import io.exclusiveschedule.internal.schedule.Dispatcher;
import io.exclusiveschedule.internal.schedule.Plan;
import io.exclusiveschedule.spring.internal.observe.HistoryService;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the endpoint says of a job's past runs, and of the cron ticks between them that had none. */
final class HistoryReport {
    static final int LARGEST_PAGE = 500;

    private static final int MOST_MISSED_TICKS = 200;
    /** A run needs a moment to start, and its entry another to be written. */
    private static final Duration GRACE = Duration.ofSeconds(10);

    private final HistoryService history;

    HistoryReport(HistoryService history) {
        this.history = history;
    }

    /** No states means all. */
    Fields of(KnownJob job, Set<String> states, int limit, @Nullable String cursor) {
        HistoryReader reader =
                history.readerOf(job.store()).orElseThrow(() -> Refusal.unsupported(history.whyNone(job.store())));
        HistoryPage page = job.ask(() -> {
            try {
                return reader.page(job.name(), states, limit, cursor);
            } catch (IllegalArgumentException invalid) {
                throw cursor == null ? invalid : Refusal.badCursor(cursor);
            }
        });
        return new Fields()
                .put("storeTime", page.storeTime())
                .put("runs", runs(page.runs()))
                .put("missedTicks", states.isEmpty() ? missedTicks(job, page, cursor == null) : List.of())
                .put("nextCursor", page.nextCursor());
    }

    static List<Fields> runs(List<HistoryRun> runs) {
        return runs.stream().map(HistoryReport::run).toList();
    }

    static Fields error(HistoryFailure failure) {
        return new Fields()
                .put("type", failure.type())
                .put("message", failure.message().isEmpty() ? null : failure.message())
                .put("stack", failure.stack().isEmpty() ? null : failure.stack());
    }

    private static Fields run(HistoryRun run) {
        HistoryEntry entry = run.entry();
        return new Fields()
                .put("name", entry.key().isPresent() ? entry.job() : entry.name())
                .put("key", entry.key())
                .put("tick", entry.tick())
                .put("attempt", entry.attempt())
                .put("token", entry.token())
                .put("node", entry.node())
                .putTimes(entry.startedAt(), entry.finishedAt().orElse(null))
                .put("outcome", run.state())
                .put("error", entry.failure().map(HistoryReport::error))
                .put(
                        "keys",
                        entry.keyCounts()
                                .map(keys -> new Fields()
                                        .put("total", keys.total())
                                        .put("done", keys.done())
                                        .put("failed", keys.failed())
                                        .put("skipped", keys.skipped())));
    }

    private static List<Instant> missedTicks(KnownJob job, HistoryPage page, boolean newest) {
        if (page.runs().isEmpty()) {
            return List.of();
        }
        TreeSet<Instant> served = page.runs().stream()
                .flatMap(run -> run.entry().tick().stream())
                .collect(Collectors.toCollection(TreeSet::new));
        HistoryEntry oldest = page.runs().get(page.runs().size() - 1).entry();
        // A token is the store's time at the grant, whereas startedAt is by some node's clock.
        Instant after = Collections.max(List.of(
                Instant.EPOCH.plus(oldest.token(), ChronoUnit.MICROS),
                oldest.tick().orElse(Instant.MIN),
                Objects.requireNonNullElse(page.completeSince(), Instant.MIN)));
        Instant until = newest ? page.storeTime().minus(GRACE) : served.isEmpty() ? after : served.last();
        List<Schedule> counted = job.dispatchers().stream()
                .map(Dispatcher::plan)
                .filter(plan -> plan.kind() != Plan.Kind.UNCOUNTED)
                .flatMap(plan -> plan.schedules().stream())
                .toList();
        return Timetable.of(counted)
                .between(after, until)
                .filter(tick -> !served.contains(tick))
                .limit(MOST_MISSED_TICKS)
                .toList();
    }
}
