package io.exclusiveschedule.spring.internal.operate;

import static java.time.temporal.ChronoUnit.MILLIS;
import static java.util.stream.Collectors.groupingBy;

import io.exclusiveschedule.Health;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.record.Due;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.internal.schedule.Plan;
import io.exclusiveschedule.internal.status.Diagnosis;
import io.exclusiveschedule.internal.status.JobSnapshot;
import io.exclusiveschedule.internal.status.LockSnapshot;
import io.exclusiveschedule.internal.status.Parts;
import io.exclusiveschedule.internal.status.Verdict;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.observe.JobWatch;
import io.exclusiveschedule.spring.internal.runtime.Store;
import io.exclusiveschedule.spring.internal.trigger.KnownJob;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the endpoint says of jobs. Each store is read once for all of its jobs, and one that fails spoils no other. */
final class JobReport {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);

    private final JobWatch watch;
    private final HistoryReport history;

    JobReport(JobWatch watch, HistoryReport history) {
        this.watch = watch;
        this.history = history;
    }

    /**
     * How much is asked for.
     *
     * @param recent how many runs of each job
     * @param inDepth whether to read every key, the backfills, and the messages of exceptions
     * @param names reads the dynamic names to list
     */
    record Detail(int recent, boolean inDepth, BiFunction<KnownJob, JobSnapshot, Parts> names) {}

    Fields of(List<KnownJob> jobs, Detail detail) {
        Map<KnownJob, Fields> reports = new HashMap<>();
        List<Refusal> failures = new ArrayList<>();
        Map<Store, List<KnownJob>> byStore = jobs.stream().collect(groupingBy(KnownJob::store));
        byStore.forEach((store, onStore) -> {
            try {
                reports.putAll(Refusal.ifStoreFails(store, () -> read(onStore, detail)));
            } catch (Refusal refusal) {
                if (refusal.status() != 503) {
                    throw refusal;
                }
                failures.add(refusal);
                onStore.forEach(job -> reports.put(job, unknown(job, refusal)));
            }
        });
        if (!failures.isEmpty() && failures.size() == byStore.size()) {
            throw failures.get(0);
        }
        List<Fields> all = jobs.stream().map(reports::get).toList();
        Fields counts = new Fields().put("total", all.size());
        for (String flag : List.of("attention", "running", "paused")) {
            counts.put(
                    flag,
                    all.stream()
                            .filter(job -> Boolean.TRUE.equals(job.toMap().get(flag)))
                            .count());
        }
        return new Fields()
                .put(
                        "node",
                        jobs.stream()
                                .findFirst()
                                .map(job -> job.store().leases().node()))
                .put("history", history.isOn())
                .put(
                        "historyError",
                        all.stream()
                                .flatMap(job -> Stream.ofNullable(job.toMap().get("historyError")))
                                .findFirst())
                .put("counts", counts)
                .put("jobs", all);
    }

    private Map<KnownJob, Fields> read(List<KnownJob> jobs, Detail detail) {
        StoreSnapshot fetched = watch.fetch(jobs);
        Function<KnownJob, Fields> recent = history.recent(jobs, detail.recent);
        Map<KnownJob, Fields> reports = new HashMap<>();
        for (KnownJob job : jobs) {
            reports.put(job, report(job, watch.snapshot(job, fetched), detail).putAll(recent.apply(job)));
        }
        return reports;
    }

    private Fields report(KnownJob job, JobSnapshot read, Detail detail) {
        Parts names = read.hasNames() ? detail.names.apply(job, read) : new Parts(List.of(), null);
        JobSnapshot snapshot = watch.inLightOf(job, read, names.locks());
        LockReport locks = new LockReport(detail.inDepth ? history.messages(job) : lock -> Optional.empty());
        Function<String, Fields> backfill = detail.inDepth ? backfills(job, names) : lock -> new Fields();
        Fields report = declaration(job)
                .put("storeTime", snapshot.now())
                .putAll(locks.standing(snapshot.own(), Diagnosis.of(snapshot)))
                .putAll(backfill.apply(job.name()))
                .put("running", snapshot.isRunning())
                .put("warning", snapshot.warning())
                .put("waitsFor", snapshot.waitsFor().map(tick -> waitsFor(snapshot, tick)));
        if (snapshot.hasNames()) {
            Function<LockSnapshot, Fields> name =
                    lock -> locks.name(lock).putAll(entry(job, lock)).putAll(backfill.apply(lock.name()));

            report.put("names", names.locks().stream().map(name).toList())
                    .put("moreNames", names.nextCursor() != null)
                    .put("nextCursor", names.nextCursor())
                    .put("troubled", troubled(snapshot, "names", name));
        } else {
            report.putAll(LockReport.runs(snapshot.own()))
                    .put("overdueMillis", snapshot.overdue().toMillis());
        }
        if (snapshot.hasKeys()) {
            report.put("keys", snapshot.keyCounts().map(KeysReport::counts))
                    .put("troubled", troubled(snapshot, "keys", key -> locks.key(key.name(), key, key.verdict())))
                    .put("keys", detail.inDepth ? countKeys(job, snapshot) : null);
        }
        if (job.spec().everyTick()) {
            report.putAll(snapshot.backlog().map(LockReport::backlog).orElse(new Fields().put("owedTicks", 0)));
        }
        return report.putAll(next(snapshot));
    }

    /** The backfill, if one is going on, of the job or of each of these entries. */
    private static Function<String, Fields> backfills(KnownJob job, Parts names) {
        Map<String, LockSnapshot> going = Backfills.going(
                job,
                job.entries().isPresent()
                        ? names.locks().stream().map(LockSnapshot::name).toList()
                        : List.of(job.name()));
        return lock -> new Fields()
                .put("backfill", Optional.ofNullable(going.get(lock)).map(LockReport::backfill));
    }

    /** The schedule of an entry of {@code scheduleAll}; nothing for any other name. */
    private static Fields entry(KnownJob job, LockSnapshot lock) {
        return job.entries()
                .flatMap(entries -> entries.planOf(lock.name()))
                .map(plan -> next(JobSnapshot.of(plan, lock)).put("schedules", schedules(plan)))
                .orElseGet(Fields::new);
    }

    private static Fields next(JobSnapshot job) {
        return job.next()
                .map(due -> new Fields()
                        .put("nextRun", due.at().truncatedTo(MILLIS))
                        .put("nextRunKind", due.cause() == Due.Cause.ASKED ? Due.Cause.RETRY : due.cause()))
                .orElseGet(Fields::new);
    }

    static Fields waitsFor(JobSnapshot follower, Instant tick) {
        return new Fields().put("job", follower.plan().leader()).put("tick", tick);
    }

    private static Fields troubled(JobSnapshot job, String parts, Function<LockSnapshot, Fields> each) {
        return new Fields()
                .put("failed", job.failedParts())
                .put("paused", job.pausedParts())
                .put("more", job.hasMoreAmiss())
                .put(parts, job.partsAmiss().stream().map(each).toList());
    }

    private static @Nullable Fields countKeys(KnownJob job, JobSnapshot snapshot) {
        try {
            return new KeysReport(job, snapshot, key -> false, 0, 0).counts();
        } catch (Refusal refusal) {
            // The view keys says why. What is known of the job itself is still worth showing.
            log.debug("Cannot count the keys of \"{}\"", job.name(), refusal);
            return null;
        }
    }

    private static Fields unknown(KnownJob job, Refusal cause) {
        return declaration(job)
                .putAll(LockReport.health(new Verdict(Health.UNKNOWN, String.valueOf(cause.getMessage()))))
                .put("state", "UNKNOWN")
                .put("error", cause.getMessage());
    }

    private static List<String> schedules(Plan plan) {
        return Stream.concat(
                        plan.schedules().stream().map(Schedule::description),
                        Stream.ofNullable(plan.leader()).map(leader -> "after " + leader))
                .distinct()
                .sorted()
                .toList();
    }

    private static Fields declaration(KnownJob job) {
        Plan plan = job.plan();
        return new Fields()
                .put("job", job.name())
                .put("methods", job.methodNames())
                .put("schedules", schedules(plan))
                .put("after", plan.leader())
                .put("entries", job.entries().map(entries -> true))
                .put("keyed", job.forEach().map(keys -> true))
                .put(
                        "exactlyOnce",
                        job.declarations()
                                .map(JobDeclaration::isExactlyOnce)
                                .reduce(Boolean::logicalAnd)
                                .filter(all -> all))
                .put("everyTick", plan.spec().everyTick() ? true : null)
                .put(
                        "actions",
                        Arrays.stream(Action.values())
                                .filter(action -> action.suits(job))
                                .toList());
    }
}
