package io.exclusiveschedule.drills;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waiting for the nodes. */
final class Pace {

    private Pace() {}

    static void await(String what, BooleanSupplier condition) throws InterruptedException {
        if (!within(Duration.ofMinutes(5), condition)) {
            throw new IllegalStateException("Waited five minutes for " + what);
        }
    }

    static boolean within(Duration limit, BooleanSupplier condition) throws InterruptedException {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > limit.toNanos()) {
                return false;
            }
            Thread.sleep(50);
        }
        return true;
    }
}
