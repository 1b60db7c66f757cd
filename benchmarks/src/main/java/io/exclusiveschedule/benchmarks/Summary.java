package io.exclusiveschedule.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The figures of docs/benchmarks.md, ready to take the place of those that are there. */
final class Summary {

    private static final List<Backend> BACKENDS = Stream.concat(
                    Stream.of(Store.values()).map(store -> new Backend(store.title, store, Contender.OURS)),
                    Stream.of(
                            new Backend("RedisLockRegistry", Store.REDIS, Contender.OURS_ON_REGISTRY),
                            new Backend("Redisson", Store.REDIS, Contender.OURS_ON_REDISSON)))
            .toList();

    private final Report report;
    private final Tables tables = new Tables();

    private record Backend(String title, Store store, Contender contender) {}

    private Summary(Report report) {
        this.report = report;
    }

    static String of(Report report) {
        Summary summary = new Summary(report);
        summary.besideShedLock();
        summary.holds();
        summary.findings();
        return summary.tables + "\nMeasured in a " + report.plan().name() + " run on " + report.machine()
                + report.servers().entrySet().stream()
                        .filter(server -> server.getKey() != Store.MEMORY)
                        .map(server -> ", " + server.getKey().title + " "
                                + server.getValue().replaceFirst("-MariaDB.*| \\((Debian|Ubuntu|\\d).*", ""))
                        .collect(Collectors.joining())
                + ".\n";
    }

    private void besideShedLock() {
        Function<Timing, String> cell = timing -> Figures.time(timing)
                + report.rateAgainstShedLock(timing)
                        .map(rate -> ", " + Figures.ratio(rate))
                        .orElse("");
        List<List<String>> rows = new ArrayList<>();
        for (Backend backend : BACKENDS) {
            Backend onCron = new Backend("", backend.store, Contender.OURS_SCHEDULED);
            List<String> cells = Stream.of(
                            timing(Workload.CYCLE, backend),
                            timing(Workload.CYCLE, onCron).filter(timing -> backend.contender == Contender.OURS),
                            timing(Workload.REFUSAL, backend),
                            timing(Workload.CONTENTION, backend),
                            timing(Workload.RENEWAL, backend))
                    .map(timing -> timing.map(cell).orElse(""))
                    .toList();
            if (!cells.stream().allMatch(String::isEmpty)) {
                rows.add(Stream.concat(Stream.of(backend.title), cells.stream()).toList());
            }
        }
        tables.add(
                "Our time, and our rate over ShedLock's",
                1,
                List.of(
                        "Backend",
                        "Acquire and release",
                        "Cron firing",
                        "Refusal",
                        ContentionBenchmark.THREADS + " threads, one name",
                        "Renewing " + Figures.count(report.plan().renewed().get(0)) + " leases"),
                rows);
    }

    private void holds() {
        Plan plan = report.plan();
        List<List<String>> rows = new ArrayList<>();
        for (Backend backend : BACKENDS) {
            report.holds().stream()
                    .filter(hold -> hold.store() == backend.store && hold.contender() == backend.contender)
                    .forEach(hold -> rows.add(List.of(
                            backend.title,
                            Figures.count(hold.lost()),
                            Figures.count(hold.threads()),
                            Figures.heap(hold, hold.bytesEach()))));
        }
        tables.add(
                "Holding " + Figures.count(plan.held()) + " leases of "
                        + plan.lease().toSeconds() + " s for " + plan.holdFor().toSeconds() + " s",
                1,
                List.of("Backend", "Lost", "Threads", "Heap each"),
                rows);
    }

    private void findings() {
        List<Finding> findings = new ArrayList<>();
        report.findings().values().forEach(findings::addAll);
        timing(Workload.ASPECT, new Backend("", Store.MEMORY, Contender.OURS))
                .ifPresent(
                        timing -> findings.add(new Finding("The annotation alone, in memory", Figures.time(timing))));
        for (Backend backend : BACKENDS) {
            timing(Workload.CYCLE, backend)
                    .flatMap(report::timeAgainstBareLock)
                    .ifPresent(ratio -> findings.add(new Finding(
                            backend.title + ": acquire and release", Figures.ratio(ratio) + " the bare lock's time")));
            report.limits().stream()
                    .filter(limit -> limit.contender() == backend.contender)
                    .forEach(limit -> findings.add(new Finding(backend.title + ": leases on one node", kept(limit))));
        }
        tables.add(
                "Schedules, keys and the rest",
                2,
                List.of("Work", "Measured"),
                findings.stream()
                        .map(finding -> List.of(finding.work(), finding.measured()))
                        .toList());
    }

    private static String kept(Limit limit) {
        Integer failedAt = limit.failedAt();
        return "kept " + Figures.count(limit.kept()) + (failedAt == null ? "" : ", not " + Figures.count(failedAt));
    }

    private Optional<Timing> timing(Workload workload, Backend backend) {
        return report.timings().stream()
                .filter(timing -> timing.workload() == workload
                        && timing.store() == backend.store
                        && timing.contender() == backend.contender)
                .findFirst();
    }
}
