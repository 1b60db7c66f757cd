package io.exclusiveschedule;

/**
 * Releases leases, and tries again in the background when that fails. A release matches its owner, so a late or
 * repeated one is harmless; one that never gets through only lets the lease lapse.
 */
final class Releaser {

    private final LockProvider provider;
    private final Timing timing;
    private final Listeners listeners;

    Releaser(LockProvider provider, Timing timing, Listeners listeners) {
        this.provider = provider;
        this.timing = timing;
        this.listeners = listeners;
    }

    /** Returns false only if the store said that the lease was no longer this owner's. */
    boolean release(LockRequest lease, Outcome outcome) {
        // Store clients give up at once on an interrupted thread.
        boolean interrupted = Thread.interrupted();
        try {
            return provider.release(lease, outcome);
        } catch (RuntimeException failure) {
            listeners.publish(new RunEvent.StoreFailed(lease.spec().job(), RunEvent.Step.RELEASE, failure));
            releaseLater(lease, outcome);
            return true;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Tries at once, then after pauses that double, for as long as the lease could last. */
    void releaseLater(LockRequest lease, Outcome outcome) {
        long length = lease.spec().lockAtMostFor().toNanos();
        enqueue(lease, outcome, timing.nanoTime() + length, length / 32);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void enqueue(LockRequest lease, Outcome outcome, long giveUpAt, long pause) {
        timing.cleanUps().execute(() -> {
            if (timing.nanoTime() - giveUpAt >= 0) {
                return;
            }
            if (!settles(lease, outcome)) {
                timing.schedule(() -> enqueue(lease, outcome, giveUpAt, pause * 2), pause);
            }
        });
    }

    private boolean settles(LockRequest lease, Outcome outcome) {
        try {
            // With nothing to undo yet, the acquisition may still be on its way to the store.
            return provider.release(lease, outcome) || outcome != Outcome.NOT_STARTED;
        } catch (RuntimeException alreadyReported) {
            return false;
        }
    }
}
