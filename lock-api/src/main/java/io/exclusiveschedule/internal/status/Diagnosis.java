package io.exclusiveschedule.internal.status;

import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.Health;
import io.exclusiveschedule.KeysFailedException;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.internal.record.Due;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Times;
import io.exclusiveschedule.internal.record.Trouble;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Works out a job's health: it collects all that applies, and the worst gives the word. Pure. */
final class Diagnosis {

    private static final int MOST_NAMED = 3;

    private final JobSnapshot job;
    private final LockSnapshot own;
    private final List<Verdict> findings;

    Diagnosis(JobSnapshot job) {
        this.job = job;
        this.own = job.own();
        this.findings = own.findings();
    }

    Verdict verdict() {
        if (job.hasNames() && !job.parts().isEmpty()) {
            findings.removeIf(finding -> finding.health() == Health.NOT_RUN);
            find(job.isRunning() ? Health.RUNNING : Health.HEALTHY, "");
        }
        if (own.silence().isEmpty()) {
            job.warning().ifPresent(warning -> find(Health.BLOCKED, warning + "."));
        }
        failures();
        pauses();
        overrun();
        job.backlog().ifPresentOrElse(this::backlog, this::overdue);
        job.waitsFor()
                .ifPresent(tick -> find(
                        Health.WAITING, "It waits for \"" + job.plan().leader() + "\" to succeed at " + tick + "."));
        return Verdict.worstOf(findings);
    }

    private void failures() {
        List<LockSnapshot> failed = job.partsAmiss().stream()
                .filter(part -> part.trouble().isPresent() && !part.record().paused())
                .toList();
        Trouble trouble = own.trouble().orElse(null);
        boolean retrying = trouble != null
                && trouble.ofTick()
                && (own.isHeld()
                        ? job.ledger().leaseOfTick() != null && job.ledger().attempts() > 1
                        : job.next()
                                .filter(due -> due.cause() == Due.Cause.RETRY)
                                .isPresent());
        Health health = retrying ? Health.RETRYING : Health.FAILING;
        if (!failed.isEmpty()) {
            find(
                    health,
                    sentences(
                            failed,
                            job.failedParts(),
                            "failed",
                            part -> Words.ending(part.trouble().orElseThrow())));
        }
        if (trouble == null) {
            return;
        }
        List<String> undone = requireNonNullElse(job.ledger().state().get(Fact.FAILED_KEYS), List.of());
        if (job.hasKeys() && trouble.outcome() == Outcome.TIMED_OUT && !undone.isEmpty()) {
            find(health, "The next tick came before the round had finished the keys " + undone + ".");
        } else if (!trouble.exception().equals(KeysFailedException.class.getName())) {
            findings.add(own.failing(trouble, retrying));
        } else if (failed.isEmpty()) {
            find(
                    health,
                    "A round ended with keys that did not succeed" + (undone.isEmpty() ? "." : ": " + undone + "."));
        }
    }

    private void pauses() {
        List<LockSnapshot> paused =
                job.parts().stream().filter(part -> part.record().paused()).toList();
        if (!paused.isEmpty()) {
            find(
                    Health.PARTLY_PAUSED,
                    sentences(
                            paused,
                            paused.size(),
                            "paused",
                            part -> part.trouble()
                                            .map(trouble -> Words.ending(trouble) + ", and ")
                                            .orElse("")
                                    + "was paused" + Words.pause(part.ledger().state())));
        }
    }

    /** A sentence on each of the first few, and a count if there are more. */
    private String sentences(
            List<LockSnapshot> parts, int count, String what, Function<LockSnapshot, String> predicate) {
        String named = parts.stream()
                .limit(MOST_NAMED)
                .map(part -> job.label(part) + " " + predicate.apply(part) + ".")
                .collect(Collectors.joining(" "));
        boolean exact = !job.hasMoreAmiss() || count > job.parts().size();
        return count <= MOST_NAMED
                ? named
                : named + " In all, " + (exact ? "" : "at least ") + count + (job.hasKeys() ? " keys" : " names")
                        + (what.equals("paused") ? " are " : " have ") + what + ".";
    }

    private void overrun() {
        LockRecord.LeasePart lease = own.record().lease();
        if (lease != null && own.isHeld()) {
            Lateness.firstAfter(
                            job.plan(),
                            Times.later(lease.startedAt(), job.ledger().tick()))
                    .filter(this::isLongPast)
                    .ifPresent(due -> find(
                            Health.OVERRUNNING,
                            "It has been running on " + lease.node() + " for " + since(lease.startedAt())
                                    + ", and its next run was due at " + due + "."));
        }
    }

    private void backlog(Backlog backlog) {
        if (backlog.ticks() == 1 && (own.isHeld() || !isLongPast(backlog.oldest()))) {
            find(Health.WAITING, "Its tick " + backlog.oldest() + " is due.");
            return;
        }
        List<String> keys = job.hasKeys() ? job.ledger().state().get(Fact.FAILED_KEYS) : null;
        find(
                Health.BEHIND,
                backlog.verdict().reason() + (keys == null ? "" : " Among the keys that are behind: " + keys + "."));
    }

    /** A job that has failed, or is paused, is overdue for a reason that has been given. */
    private void overdue() {
        boolean explained =
                findings.stream().anyMatch(finding -> finding.health().compareTo(Health.BEHIND) < 0);
        job.dueAt()
                .filter(due -> !explained && !own.isHeld() && isLongPast(due))
                .ifPresent(due ->
                        find(Health.OVERDUE, "A run has been due for " + since(due) + ", and none has succeeded."));
    }

    private boolean isLongPast(Instant time) {
        return time.plus(Lateness.GRACE).isBefore(job.now());
    }

    private String since(Instant time) {
        return Words.length(Duration.between(time, job.now()));
    }

    private void find(Health health, String reason) {
        findings.add(new Verdict(health, reason));
    }
}
