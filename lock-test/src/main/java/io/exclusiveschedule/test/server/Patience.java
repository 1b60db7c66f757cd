package io.exclusiveschedule.test.server;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Waiting for servers, with a limit that only a broken one reaches. */
final class Patience {

    private static final Duration LIMIT = Duration.ofMinutes(3);

    private Patience() {}

    /** An exception from the condition counts as "not yet". */
    static void await(String what, Callable<Boolean> condition) {
        long start = System.nanoTime();
        Exception last = null;
        while (System.nanoTime() - start < LIMIT.toNanos()) {
            try {
                if (condition.call()) {
                    return;
                }
            } catch (Exception e) {
                last = e;
            }
            try {
                Thread.sleep(25);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException("Interrupted while waiting for " + what, e);
            }
        }
        throw new IllegalStateException("Waited " + LIMIT.toSeconds() + " s for " + what, last);
    }
}
