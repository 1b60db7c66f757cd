package io.exclusiveschedule.drills.check;

/** A broken promise, or a case that falls under one of the stated limits. */
public enum Verdict {
    TICK_TWICE(true, "a tick ran twice, or an interval was cut short"),
    OVERLAP(true, "unfenced runs overlapped"),
    STALE_COMMIT(true, "a stale holder committed"),
    FALLING_TOKEN(true, "a token fell"),
    LOST_TICK(true, "a tick that was owed, or one of its attempts, did not run"),
    EARLY_RETRY(true, "a retry came before its delay"),
    LATE_INTERVAL(true, "an interval ran more than a second over"),
    NO_PROGRESS(true, "no progress"),
    ORDER_IGNORED(true, "a pause or a stop did not hold"),
    BILLED_TWICE(true, "a tenant has two invoices for a tick"),
    NOT_BILLED(true, "a tenant has no invoice for a tick"),
    CALLED_AFTER_COMMIT(true, "a method was called for a tick that it had committed"),
    BROKEN_WINDOW(true, "windows did not join up"),
    WRONG_CHUNKS(true, "a chunk was written twice or left out"),
    UNLED(true, "a follower ran for a tick that its leader had not finished"),
    NOT_FOLLOWED(true, "a follower did not run after its leader"),
    DELETED_ENTRY_RAN(true, "an entry of scheduleAll ran after its deletion"),
    TOO_PARALLEL(true, "more keys ran at once than clusterParallelism allows"),

    FROZEN_HOLDER(false, "a holder frozen by SIGSTOP outlived its lease"),
    STALLED_HOLDER(false, "a holder that got no processor outlived its lease"),
    STARVED(false, "a node that kept waiting for a processor made no progress for a while"),
    FENCED_OVERLAP(false, "a fenced job ignored its interrupt, or waited for its database, beside its successor"),
    DATA_LOSS(false, "Redis lost its data, and with it a lease or a tick"),
    RELEASE_LOST(false, "a tick without a receipt finished and ran again, its release being late or lost"),
    SUPERSEDED(false, "a newer tick came before any node could start or retry this one"),
    ATTEMPTS_USED_UP(false, "a tick lost three holders"),
    NOT_RERUN(false, "a tick lost its holder in a job without reruns"),
    STILL_RUNNING(false, "a tick fell in the first attempt at the one before");

    private final boolean violation;
    private final String meaning;

    Verdict(boolean violation, String meaning) {
        this.violation = violation;
        this.meaning = meaning;
    }

    /** Otherwise it is a limit. */
    public boolean isViolation() {
        return violation;
    }

    /** In words. */
    public String meaning() {
        return meaning;
    }
}
