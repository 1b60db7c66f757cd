package io.exclusiveschedule.internal.status;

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
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out a job's health: it collects all that applies, and the worst gives the word. Pure. */
public final class Diagnosis {

    private static final int MOST_NAMED = 3;

    private final JobSnapshot job;
    private final LockSnapshot own;
    private final List<Verdict> findings;

    private Diagnosis(JobSnapshot job) {
        this.job = job;
        this.own = job.own();
        this.findings = own.findings();
    }

    public static Verdict of(JobSnapshot job) {
        return new Diagnosis(job).verdict();
    }

    private Verdict verdict() {
        if (job.hasNames()) {
            // Its own record knows nothing of its runs.
            findings.removeIf(finding -> finding.health() == Health.NOT_RUN);
            find(job.isRunning() ? Health.RUNNING : Health.HEALTHY, "");
        }
        if (own.silence().isEmpty()) {
            job.warning().ifPresent(warning -> find(Health.BLOCKED, warning + "."));
        }
        Health failing = isRetrying() ? Health.RETRYING : Health.FAILING;
        own.setbacks().forEach(setback -> setback(setback, failing));
        parts(failing, job.partsFailed(), job.failedParts(), "failed");
        parts(Health.PARTLY_PAUSED, job.partsPaused(), job.pausedParts(), "are paused");
        if (job.hasNames() && job.hasMoreAmiss() && job.partsAmiss().isEmpty()) {
            find(Health.FAILING, "Further names had failed or were paused, and are about to be looked for.");
        }
        job.partsAmiss().stream()
                .filter(part -> part.damage() != null)
                .limit(MOST_NAMED)
                .forEach(part -> findings.add(part.verdict()));
        faults();
        overrun();
        job.backlog().ifPresentOrElse(this::backlog, this::overdue);
        job.waitsFor()
                .ifPresent(tick -> find(
                        Health.WAITING, "It waits for \"" + job.plan().leader() + "\" to succeed at " + tick + "."));
        return Verdict.worstOf(findings);
    }

    private boolean isRetrying() {
        return own.isHeld()
                ? job.ledger().leaseOfTick() != null && job.ledger().attempts() > 1
                : isNext(Due.Cause.RETRY);
    }

    private boolean isNext(Due.Cause cause) {
        return job.next().filter(due -> due.cause() == cause).isPresent();
    }

    private void setback(Trouble setback, Health failing) {
        if (setback.outcome() == Outcome.SHUT_DOWN && isNext(Due.Cause.RERUN)) {
            find(Health.WAITING, setback.node() + " has shut down, and left its run to another node.");
        } else if (job.hasKeys()
                && setback.outcome() == Outcome.TIMED_OUT
                && !undoneKeys().isEmpty()) {
            find(failing, "The next tick came before the round had finished" + undoneKeys() + ".");
        } else if (!setback.exception().equals(KeysFailedException.class.getName())) {
            findings.add(LockSnapshot.finding(setback, failing));
        } else if (job.failedParts() == 0
                && job.partsAmiss().stream().allMatch(key -> key.setbacks().isEmpty())) {
            // Otherwise the keys speak for themselves.
            find(failing, "The last round that ended did not succeed for all keys.");
        }
    }

    /** Such as " the keys [7, 13]", from the first few that the latest round has noted; empty if there are none. */
    private String undoneKeys() {
        List<String> keys = job.ledger().state().get(Fact.FAILED_KEYS);
        return keys == null ? "" : " the keys " + keys;
    }

    /** A sentence on each of the first few keys or names, and their count if there are more. */
    private void parts(Health health, List<LockSnapshot> parts, int count, String predicate) {
        List<String> sentences = new ArrayList<>();
        parts.stream().limit(MOST_NAMED).forEach(part -> sentences.add(sentenceOn(part)));
        if (count > sentences.size()) {
            String atLeast = job.hasMoreAmiss() && count == parts.size() ? "at least " : "";
            sentences.add(
                    "In all, " + atLeast + Words.count(count, job.hasKeys() ? "key" : "name") + " " + predicate + ".");
        }
        if (count > 0) {
            find(health, String.join(" ", sentences));
        }
    }

    private String sentenceOn(LockSnapshot part) {
        Stream<String> pause = part.record().paused()
                ? Stream.of("was paused" + Words.pause(part.ledger().state()))
                : Stream.empty();
        return Stream.concat(part.setbacks().stream().limit(1).map(Words::ending), pause)
                .collect(Collectors.joining(", and ", job.label(part) + " ", "."));
    }

    private void faults() {
        job.faults().stream().limit(MOST_NAMED).forEach(fault -> find(Health.FAILING, fault));
        if (job.faults().size() > MOST_NAMED) {
            find(Health.FAILING, "In all, " + job.faults().size() + " entries do not run.");
        }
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
        find(
                Health.BEHIND,
                backlog.verdict().reason()
                        + (undoneKeys().isEmpty() ? "" : " Among those behind are" + undoneKeys() + "."));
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
