package io.exclusiveschedule.drills;

import io.exclusiveschedule.drills.check.Checker;
import io.exclusiveschedule.drills.check.Figures;
import io.exclusiveschedule.drills.check.Finding;
import io.exclusiveschedule.drills.check.Verdict;
import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.Fault;
import io.exclusiveschedule.drills.history.History;
import io.exclusiveschedule.drills.history.Timeline;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The checker's word on one drill. */
final class Report {

    private static final int VIOLATIONS_SHOWN = 5;
    private static final String VIOLATIONS = "violations";
    private static final String BILLED_AGAIN = "committed ticks whose method was called again";

    /** The counts that are worth showing even as 0. */
    static final Set<String> ALWAYS_SHOWN = Set.of(VIOLATIONS, BILLED_AGAIN);

    final Drill drill;
    final History history;

    /** Every report has the same keys, in the same order. */
    final Map<String, Long> counts = new LinkedHashMap<>();

    private final List<Finding> findings;

    Report(Drill drill, History history) {
        this.drill = drill;
        this.history = history;
        findings = Checker.check(history);
        count();
    }

    private void count() {
        Figures figures = new Figures(history);
        counts.put(VIOLATIONS, (long) violations().size());
        counts.put("faults", (long) history.outages().size());
        for (Fault fault : Fault.values()) {
            counts.put(
                    "fault: " + fault.label(),
                    history.outages().stream()
                            .filter(outage -> outage.fault() == fault)
                            .count());
        }
        counts.put("runs", (long) history.runs().size());
        counts.put("runs on the released jars", figures.count(run -> history.runsReleasedJars(run.node())));
        counts.put("runs of keys", figures.count(run -> run.lock().isKey()));
        counts.put("runs of followers", figures.count(run -> run.job().leader().isPresent()));
        counts.put("reruns and retries", figures.count(run -> run.attempt() > 1));
        counts.put("ticks that ran after a store outage", figures.ticksCaughtUp());
        counts.put(
                "operators' orders carried out",
                history.events(Kind.OBEYED).mapToLong(Event::value).sum());
        counts.put("invoices", history.events(Kind.BILLED).count());
        counts.put("invoices whose run was not confirmed as a success", figures.invoicesLeftToReceipts());
        counts.put(BILLED_AGAIN, count(Verdict.CALLED_AFTER_COMMIT));
        counts.put("chunks", history.events(Kind.CHUNK).count());
        counts.put(
                "ledger commits",
                history.events(Kind.LEDGER_FINAL).mapToLong(Event::value).sum());
        counts.put(
                "ledger commits that the fence refused",
                history.events(Kind.FENCED_OUT).count());
        for (Verdict verdict : Verdict.values()) {
            counts.put((verdict.isViolation() ? "VIOLATION: " : "limit: ") + verdict.meaning(), count(verdict));
        }
    }

    private long count(Verdict verdict) {
        return findings.stream().filter(finding -> finding.verdict() == verdict).count();
    }

    List<Finding> violations() {
        return findings.stream()
                .filter(finding -> finding.verdict().isViolation())
                .toList();
    }

    void save() throws IOException {
        List<Long> marks = violations().stream().map(Finding::time).toList();
        Files.writeString(drill.folder().resolve("timeline.svg"), Timeline.draw(history, headline(), marks));
        Files.write(
                drill.folder().resolve("findings.txt"),
                findings.stream().map(Finding::toString).toList());
    }

    private String headline() {
        return Options.spelling(drill.backend()) + ", seed " + drill.seed() + ": "
                + history.outages().size() + " faults in " + history.span().length() / 1_000 + " s, "
                + violations().size() + " violations";
    }

    @Override
    public String toString() {
        Figures figures = new Figures(history);
        List<String> lines = new ArrayList<>(List.of(headline()));
        counts.forEach((what, count) -> {
            if (count > 0 || ALWAYS_SHOWN.contains(what)) {
                lines.add(row(count, what));
            }
        });
        lines.add(spread(figures.leadsOfCutOffHolders(), "cut-off holders, interrupted before the next start by"));
        lines.add(spread(figures.rerunDelaysAfterKill(), "killed holders, their ticks rerun after"));
        violations().stream().limit(VIOLATIONS_SHOWN).forEach(violation -> lines.add("  " + violation));
        lines.add("  History, findings, timeline and logs are in " + drill.folder());
        return String.join("\n", lines);
    }

    private static String spread(List<Long> sorted, String what) {
        String times = sorted.isEmpty()
                ? "-"
                : sorted.get(0) + " / " + sorted.get(sorted.size() / 2) + " / " + sorted.get(sorted.size() - 1);
        return row(sorted.size(), what + " " + times + " ms (least / median / most)");
    }

    private static String row(long count, String what) {
        return "%7d  %s".formatted(count, what);
    }
}
