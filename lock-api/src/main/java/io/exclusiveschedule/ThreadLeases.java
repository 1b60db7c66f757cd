package io.exclusiveschedule;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The leases of the jobs that the current thread is inside, innermost first. */
final class ThreadLeases {

    private static final ThreadLocal<@Nullable Frame> TOP = new ThreadLocal<>();

    private ThreadLeases() {}

    static void push(Lease lease) {
        TOP.set(new Frame(lease, TOP.get()));
    }

    /** Also drops what was pushed inside and left behind, so that a pooled thread keeps nothing. */
    static void pop(Lease lease) {
        for (Frame frame = TOP.get(); frame != null; frame = frame.outer) {
            if (frame.lease.equals(lease)) {
                TOP.set(frame.outer);
                return;
            }
        }
    }

    static @Nullable Lease innermost() {
        Frame top = TOP.get();
        return top == null ? null : top.lease;
    }

    static @Nullable ActiveLease find(Predicate<ActiveLease> wanted) {
        for (Frame frame = TOP.get(); frame != null; frame = frame.outer) {
            if (frame.lease instanceof ActiveLease active && wanted.test(active)) {
                return active;
            }
        }
        return null;
    }

    private record Frame(Lease lease, @Nullable Frame outer) {}
}
