package io.exclusiveschedule.drills.check;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;

import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.History;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Lock;
import io.exclusiveschedule.drills.history.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * Promise 8, judged by the table: each tenant has one invoice for every tick, the windows join up, and no method is called
 * for a tick that it has committed. No fault excuses a breach.
 */
record ExactlyOnceRule(History history) {

    Stream<Finding> findings() {
        OptionalLong first =
                history.runs(Job.BILLING).stream().mapToLong(Run::tick).min();
        return first.isEmpty()
                ? Stream.empty()
                : Lock.allOf(Job.BILLING).stream().flatMap(tenant -> findings(tenant, first.getAsLong()));
    }

    private Stream<Finding> findings(Lock tenant, long first) {
        Map<Long, List<Event>> invoices = rows(Kind.BILLED, tenant).collect(groupingBy(Event::tick));
        // The drill has waited for the ticks up to its last fault. Later ones may have been under way at its end.
        long last = Stream.concat(
                        invoices.keySet().stream(),
                        history.outages().stream().map(outage -> outage.span().to()))
                .reduce(first, Math::max);
        List<Finding> findings = new ArrayList<>();
        for (long tick = first; tick <= last; tick += Job.BILLING.interval()) {
            int count = invoices.getOrDefault(tick, List.of()).size();
            if (count != 1) {
                Verdict verdict = count == 0 ? Verdict.NOT_BILLED : Verdict.BILLED_TWICE;
                findings.add(new Finding(verdict, tick, tenant + " has " + count + " invoices for tick " + tick));
            }
        }
        for (Run run : history.runs(tenant)) {
            if (invoices.getOrDefault(run.tick(), List.of()).stream().anyMatch(row -> row.token() < run.token())) {
                findings.add(new Finding(Verdict.CALLED_AFTER_COMMIT, run.start(), run.toString()));
            }
        }
        return Stream.concat(findings.stream(), brokenWindows(tenant));
    }

    private Stream<Finding> brokenWindows(Lock tenant) {
        List<Finding> findings = new ArrayList<>();
        long covered = 0;
        for (Event window :
                rows(Kind.WINDOW, tenant).sorted(comparingLong(Event::token)).toList()) {
            if (window.value() != covered || (covered > 0 && window.tick() != covered + Job.BILLING.interval())) {
                String evidence = tenant + " was covered until " + covered + ", then from " + window.value() + " until "
                        + window.tick();
                findings.add(new Finding(Verdict.BROKEN_WINDOW, window.tick(), evidence));
            }
            covered = window.tick();
        }
        return findings.stream();
    }

    private Stream<Event> rows(Kind kind, Lock tenant) {
        return history.events(kind).filter(row -> row.subject().equals(tenant.toString()));
    }
}
