package io.exclusiveschedule.spring.internal.operate;

import static java.util.stream.Collectors.groupingBy;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.RecordPage;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.history.HistoryRun;
import io.exclusiveschedule.internal.record.Due;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.internal.observe.HistoryService;
import io.exclusiveschedule.spring.internal.observe.JobWatch;
import io.exclusiveschedule.spring.internal.observe.WatchedJob;
import io.exclusiveschedule.spring.internal.runtime.Store;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the endpoint says of jobs. Each store is read once for all of its jobs, and one that fails spoils no other. */
public final class JobReport {
    public static final int NAME_LIMIT = 100;

    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);

    private final JobWatch watch;
    private final HistoryService history;

    JobReport(JobWatch watch, HistoryService history) {
        this.watch = watch;
        this.history = history;
    }

    /**
     * How much is asked for.
     *
     * @param recent how many runs of each job
     * @param countKeys which takes a read of every key
     * @param names reads the dynamic names to list
     */
    record Detail(int recent, boolean countKeys, Function<KnownJob, RecordPage> names) {}

    Fields of(List<KnownJob> jobs, Detail detail) {
        Map<KnownJob, Fields> reports = new HashMap<>();
        List<Refusal> failures = new ArrayList<>();
        Map<Store, List<KnownJob>> byStore = jobs.stream().collect(groupingBy(KnownJob::store));
        byStore.forEach((store, onStore) -> {
            try {
                reports.putAll(read(onStore, detail));
            } catch (Refusal refusal) {
                if (refusal.status() != 503) {
                    throw refusal;
                }
                failures.add(refusal);
                reports.putAll(unknown(onStore, refusal.getMessage()));
            }
        });
        if (!failures.isEmpty() && failures.size() == byStore.size()) {
            throw failures.get(0);
        }
        return new Fields()
                .put(
                        "node",
                        jobs.stream()
                                .findFirst()
                                .map(job -> job.store().leases().node()))
                .put("history", history.isOn())
                .put("jobs", jobs.stream().map(reports::get).toList());
    }

    private Map<KnownJob, Fields> read(List<KnownJob> jobs, Detail detail) {
        KnownJob any = jobs.get(0);
        List<String> names = jobs.stream().map(KnownJob::name).toList();
        StoreSnapshot snapshot = any.read(names);

        Map<String, List<HistoryRun>> recent = recent(any.store(), names, detail.recent);
        Map<KnownJob, Fields> reports = new HashMap<>();
        for (KnownJob job : jobs) {
            JobState state;
            try {
                state = JobState.of(job, watch, snapshot);
            } catch (Refusal unreadable) {
                reports.putAll(unknown(List.of(job), unreadable.getMessage()));
                continue;
            }
            Fields report = declaration(job).put("storeTime", state.storeTime());
            if (job.hasDynamicName()) {
                report.putAll(LockReport.pause(state.ledger())).putAll(names(job, detail.names.apply(job)));
            } else {
                report.putAll(LockReport.of(state.ledger(), state.storeTime(), state.silence()))
                        .put("overdueMillis", state.overdue().toMillis());
            }
            state.next()
                    .ifPresent(due -> report.put("nextRun", due.at().truncatedTo(ChronoUnit.MILLIS))
                            .put("nextRunKind", due.cause() == Due.Cause.ASKED ? Due.Cause.RETRY : due.cause()));
            if (detail.countKeys && job.forEach().isPresent()) {
                report.putAll(keys(job, state));
            }
            reports.put(
                    job,
                    report.put("actions", actions(job))
                            .put(
                                    "recent",
                                    Optional.ofNullable(recent.get(job.name())).map(HistoryReport::runs)));
        }
        return reports;
    }

    private static Map<KnownJob, Fields> unknown(List<KnownJob> jobs, @Nullable String error) {
        return jobs.stream()
                .collect(Collectors.toMap(
                        job -> job,
                        job -> declaration(job)
                                .put("state", "UNKNOWN")
                                .put("error", error)
                                .put("actions", actions(job))));
    }

    private static Fields declaration(KnownJob job) {
        return new Fields()
                .put("job", job.name())
                .put("methods", job.methods())
                .put(
                        "schedules",
                        job.schedules().stream()
                                .map(Schedule::description)
                                .distinct()
                                .sorted()
                                .toList())
                .put("keyed", job.forEach().map(keys -> true));
    }

    private static List<String> actions(KnownJob job) {
        return Arrays.stream(Action.values())
                .filter(action -> action.suits(job))
                .map(Action::toString)
                .toList();
    }

    private Fields names(KnownJob job, RecordPage page) {
        Instant now = page.snapshot().time();
        WatchedJob watched = watch.of(job.store(), job.spec());
        List<LockRecord> records = page.snapshot().records().values().stream()
                .sorted(Comparator.comparing(LockRecord::name))
                .toList();
        StoreSnapshot whole = job.ask(() -> job.store().leases().records().completed(page.snapshot()));
        return new Fields()
                .put(
                        "names",
                        records.stream()
                                .map(record -> LockReport.of(
                                        job.ledgerIn(whole, record.name()), now, watched.silenceIn(record, now)))
                                .toList())
                .put("moreNames", page.next().isPresent())
                .put("nextCursor", page.next())
                .put(
                        "warning",
                        records.stream()
                                .flatMap(record -> watched.silenceIn(record, now).stream()
                                        .map(silence -> "\"" + record.name() + "\": " + silence.description()))
                                .findFirst());
    }

    private Fields keys(KnownJob job, JobState state) {
        try {
            KeyCensus census = new KeyCensus(job, watch, state.ledger(), state.storeTime(), key -> {});
            return new Fields()
                    .put("keys", KeysReport.counts(census))
                    .put("warning", state.silence().isPresent() ? null : census.warning());
        } catch (Refusal refusal) {
            // The view keys says why. What is known of the job itself is still worth showing.
            log.debug("Cannot count the keys of \"{}\"", job.name(), refusal);
            return new Fields();
        }
    }

    private Map<String, List<HistoryRun>> recent(Store store, List<String> jobs, int runs) {
        try {
            return history.readerOf(store)
                    .filter(reader -> runs > 0)
                    .map(reader -> reader.recent(jobs, runs))
                    .orElse(Map.of());
        } catch (RuntimeException failure) {
            // The view history says why. A broken history must not hide the jobs.
            log.debug("Cannot read the history in {}", store.provider(), failure);
            return Map.of();
        }
    }
}
