package io.exclusiveschedule.spring.internal.operate;

import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryFailure;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.internal.history.HistoryPage;
import io.exclusiveschedule.internal.history.HistoryReader;
import io.exclusiveschedule.internal.history.HistoryRun;
import io.exclusiveschedule.internal.record.Trouble;
import io.exclusiveschedule.internal.status.LockSnapshot;
import io.exclusiveschedule.internal.status.Words;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.internal.observe.HistoryService;
import io.exclusiveschedule.spring.internal.observe.JobWatch;
import io.exclusiveschedule.spring.internal.runtime.Store;
import io.exclusiveschedule.spring.internal.trigger.KnownJob;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.function.SingletonSupplier;

/** What the endpoint says of jobs' past runs, and of the cron ticks between them that had none. */
final class HistoryReport {

    static final int LARGEST_PAGE = 500;

    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);
    private static final int MOST_MISSED_TICKS = 200;
    private static final String UNREADABLE = "The history cannot be read: ";

    private final HistoryService history;
    private final JobWatch watch;

    HistoryReport(HistoryService history, JobWatch watch) {
        this.history = history;
        this.watch = watch;
    }

    boolean isOn() {
        return history.isOn();
    }

    /** No states means all. */
    Fields of(KnownJob job, Set<String> states, int limit, @Nullable String cursor) {
        HistoryReader reader =
                history.readerOf(job.store()).orElseThrow(() -> Refusal.unsupported(history.whyNone(job.store())));
        HistoryPage page;
        try {
            page = Refusal.ifBadCursor(cursor, () -> reader.page(job.name(), states, limit, cursor));
        } catch (LockStoreException failure) {
            throw Refusal.tryAgain(UNREADABLE + failure.getMessage());
        }
        Stream<Instant> missed = states.isEmpty() && !job.hasDynamicName()
                ? watch.read(job).missedTicks(page.after(), page.through())
                : Stream.empty();
        return new Fields()
                .put("storeTime", page.storeTime())
                .put("runs", runs(page.runs()))
                .put("missedTicks", missed.limit(MOST_MISSED_TICKS).toList())
                .put("nextCursor", page.nextCursor());
    }

    /** Reads the latest runs of these jobs of one store. A history that is broken says so, and hides no job. */
    Function<KnownJob, Fields> recent(List<KnownJob> jobs, int runs) {
        Store store = jobs.get(0).store();
        try {
            Map<String, List<HistoryRun>> recent = history.readerOf(store)
                    .filter(reader -> runs > 0)
                    .map(reader ->
                            reader.recent(jobs.stream().map(KnownJob::name).toList(), runs))
                    .orElse(Map.of());
            return job -> new Fields()
                    .put("recent", Optional.ofNullable(recent.get(job.name())).map(HistoryReport::runs));
        } catch (RuntimeException failure) {
            log.debug("Cannot read the history in {}", store.provider(), failure);
            return job -> new Fields().put("historyError", UNREADABLE + failure.getMessage());
        }
    }

    /** Finds the message of a record's standing exception. The history is read once, and only if one is asked for. */
    Function<LockSnapshot, Optional<String>> messages(KnownJob job) {
        SingletonSupplier<List<HistoryRun>> failures = SingletonSupplier.of(() -> failures(job));
        return lock -> failures.obtain().stream()
                .map(HistoryRun::entry)
                .filter(run -> run.name().equals(lock.record().name()))
                .findFirst()
                .flatMap(HistoryEntry::failure)
                .filter(failure -> lock.trouble().map(Trouble::exception).equals(Optional.of(failure.type())))
                .map(HistoryFailure::message)
                .filter(message -> !message.isEmpty());
    }

    private List<HistoryRun> failures(KnownJob job) {
        try {
            return history.readerOf(job.store())
                    .map(reader -> reader.page(job.name(), Set.of(Outcome.FAILED.name()), LARGEST_PAGE, null)
                            .runs())
                    .orElse(List.of());
        } catch (RuntimeException failure) {
            log.debug("Cannot read why \"{}\" failed", job.name(), failure);
            return List.of();
        }
    }

    private static List<Fields> runs(List<HistoryRun> runs) {
        return runs.stream().map(HistoryReport::run).toList();
    }

    private static Fields run(HistoryRun run) {
        HistoryEntry entry = run.entry();
        boolean backfill = entry.attempt() == 0;
        return new Fields()
                .put("name", entry.key().isPresent() ? entry.job() : entry.name())
                .put("key", entry.key())
                .put("tick", entry.tick())
                .put(backfill ? "backfill" : "attempt", backfill ? true : entry.attempt())
                .put("token", entry.token())
                .put("node", entry.node())
                .putTimes(entry.startedAt(), entry.finishedAt().orElse(null))
                .put("outcome", run.state())
                .put(
                        "reason",
                        Optional.ofNullable(run.outcome())
                                .filter(outcome -> outcome != Outcome.SUCCEEDED && outcome != Outcome.FAILED)
                                .map(outcome -> "It " + Words.ending(outcome, entry.node()) + "."))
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

    private static Fields error(HistoryFailure failure) {
        return new Fields()
                .put("type", failure.type())
                .put("message", failure.message().isEmpty() ? null : failure.message())
                .put("stack", failure.stack().isEmpty() ? null : failure.stack());
    }
}
