package io.exclusiveschedule.benchmarks;

import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.core.NestedExceptionUtils;

/** The measurements of a run, in order. One that fails is reported, and the others go on. */
final class Steps {

    private interface Work {
        void run() throws Exception;
    }

    private record Step(String title, List<Workspace> workspaces, Work work) {}

    private final Plan plan;
    private final Report report;
    private final PrintStream log;
    private final List<Step> steps = new ArrayList<>();

    Steps(Set<Workload> workloads, List<Workspace> workspaces, Report report, PrintStream log) {
        this.plan = report.plan();
        this.report = report;
        this.log = log;
        for (Workload workload : workloads) {
            List<Workspace> applicable = workspaces.stream()
                    .filter(workspace ->
                            !workload.lineUp(workspace.site.store()).isEmpty())
                    .toList();
            switch (workload) {
                case HOLD -> addHolds(applicable);
                case LIMIT -> applicable.forEach(this::addLimits);
                case RENEWAL ->
                    plan.renewed()
                            .forEach(leases -> applicable.forEach(workspace -> addTiming(workload, leases, workspace)));
                case CYCLE, REFUSAL, CONTENTION, ASPECT ->
                    applicable.forEach(workspace -> addTiming(workload, 0, workspace));
                default -> applicable.forEach(workspace -> addFindings(workload, workspace));
            }
        }
    }

    void run(PrintStream progress, Runnable afterEach) {
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            progress.printf(Locale.ROOT, "[%2d/%d] %s ... ", i + 1, steps.size(), step.title);
            progress.flush();
            long start = System.nanoTime();
            try {
                step.workspaces.forEach(Workspace::reset);
                step.work.run();
                progress.println(Duration.ofNanos(System.nanoTime() - start).toSeconds() + " s");
            } catch (Exception e) {
                e.printStackTrace(log);
                report.failures().add(step.title + ": " + reason(e));
                progress.println("FAILED");
            }
            afterEach.run();
        }
    }

    // JMH hands over what a benchmark threw as suppressed exceptions.
    private static String reason(Throwable failure) {
        Throwable root = NestedExceptionUtils.getMostSpecificCause(failure);
        return root.getSuppressed().length > 0
                ? reason(root.getSuppressed()[0])
                : Objects.requireNonNullElse(root.getMessage(), failure.toString());
    }

    private void addTiming(Workload workload, int leases, Workspace workspace) {
        String title = workload.word() + (leases > 0 ? " of " + Figures.count(leases) : "") + " on " + workspace.site;
        steps.add(new Step(
                title,
                List.of(workspace),
                () -> report.timings().addAll(Jmh.measure(plan, workload, leases, workspace.site, log))));
    }

    private void addFindings(Workload workload, Workspace workspace) {
        Endurance.Order order = new Endurance.Order(plan, workload, Contender.OURS, workspace.site);
        steps.add(new Step(
                workload.word() + " on " + workspace.site,
                List.of(workspace),
                () -> report.findings().put(workload, List.of(Endurance.measure(order, Finding[].class, log)))));
    }

    // A hold mostly waits, so several run at once. That makes it harder to pass, never easier.
    private void addHolds(List<Workspace> workspaces) {
        List<Endurance.Order> all = workspaces.stream()
                .flatMap(workspace -> Workload.HOLD.lineUp(workspace.site.store()).stream()
                        .map(backend -> new Endurance.Order(plan, Workload.HOLD, backend, workspace.site)))
                .toList();
        for (Company company : Company.values()) {
            List<Endurance.Order> orders =
                    all.stream().filter(order -> Company.of(order) == company).toList();
            if (!orders.isEmpty()) {
                String title = company == Company.LIBRARIES
                        ? "RedisLockRegistry, Redisson"
                        : orders.stream().map(order -> order.site().toString()).collect(Collectors.joining(", "));
                steps.add(new Step("hold on " + title, workspaces, () -> {
                    List<Hold> holds = Parallel.map(0, orders.size(), index -> hold(orders.get(index)));
                    report.holds().addAll(holds);
                    holds.forEach(Hold::requireNoneLost);
                }));
            }
        }
    }

    /** The holds that run at the same time. */
    private enum Company {
        PLAIN,
        LIBRARIES,
        // Each of these is alone. Their renewals cost the most, and beside the others two cores do not always keep up.
        H2,
        MONGODB;

        static Company of(Endurance.Order order) {
            return switch (order.site().store()) {
                case H2 -> H2;
                case MONGODB -> MONGODB;
                default -> order.backend().bareLock().isPresent() ? LIBRARIES : PLAIN;
            };
        }
    }

    private Hold hold(Endurance.Order order) {
        try {
            return Endurance.measure(order, Hold.class, log);
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private void addLimits(Workspace workspace) {
        for (Contender backend : Workload.LIMIT.lineUp(workspace.site.store())) {
            Endurance.Order order = new Endurance.Order(plan, Workload.LIMIT, backend, workspace.site);
            steps.add(new Step(
                    "limit of " + backend.title,
                    List.of(workspace),
                    () -> report.limits().add(Endurance.measure(order, Limit.class, log))));
        }
    }
}
