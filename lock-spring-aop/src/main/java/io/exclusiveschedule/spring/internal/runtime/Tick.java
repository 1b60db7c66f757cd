package io.exclusiveschedule.spring.internal.runtime;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Run;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.internal.lease.Admitted;
import io.exclusiveschedule.internal.schedule.Attempt;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One attempt on its way from the scheduler to its job. It is taken once, and only by that job, so it never reaches a
 * method that the job calls.
 */
public final class Tick {

    private static final ThreadLocal<@Nullable Delivery> CURRENT = new ThreadLocal<>();

    private final @Nullable Attempt attempt;
    private final CompletableFuture<Optional<SkipReason>> decision = new CompletableFuture<>();
    private final AtomicBoolean claimed = new AtomicBoolean();

    private Tick(@Nullable Attempt attempt) {
        this.attempt = attempt;
    }

    public static Tick of(Attempt attempt) {
        return new Tick(attempt);
    }

    /** A call that belongs to no schedule. */
    public static Tick direct(Store store) {
        return of(Attempt.of(store.leases(), Firing.direct()));
    }

    /** For a key, whose run has begun on this thread before its method is called. */
    public static Tick underLease() {
        return new Tick(null);
    }

    public static @Nullable Tick take(JobDeclaration job) {
        Delivery delivery = CURRENT.get();
        if (delivery == null || !delivery.job.equals(job)) {
            return null;
        }
        CURRENT.remove();
        return delivery.tick;
    }

    /** If so, the method is simply to be called. */
    public boolean isUnderLease() {
        return attempt == null;
    }

    /** True once: for the job, which then decides, or for a sender who withdraws the tick before it arrives. */
    public boolean claim() {
        return claimed.compareAndSet(false, true);
    }

    /** Completes once the job has been started, with nothing, or skipped, with the reason. */
    public CompletableFuture<Optional<SkipReason>> decision() {
        return decision;
    }

    /** Checks the condition and takes the lock. Returns null if the call is to be skipped. */
    public @Nullable Run admit(Store store, String job, BooleanSupplier condition, Supplier<LockSpec> spec) {
        if (!claim()) {
            return null;
        }
        Attempt wish = requireNonNull(attempt);
        try {
            if (!condition.getAsBoolean()) {
                wish.decline();
                store.leases().report(new RunEvent.Skipped(job, job, SkipReason.CONDITION));
                decision.complete(Optional.of(SkipReason.CONDITION));
                return null;
            }
            Admitted admitted = wish.start(spec.get());
            decision.complete(Optional.ofNullable(admitted.skipped()));
            return admitted.run();
        } catch (RuntimeException failure) {
            wish.decline();
            decision.completeExceptionally(failure);
            throw failure;
        }
    }

    /** Runs code that calls the job through its proxy, or subscribes to what it returned, on this thread. */
    public <X extends Throwable> void deliver(JobDeclaration job, Caller<X> caller) throws X {
        CURRENT.set(new Delivery(job, this));
        try {
            caller.call();
        } finally {
            CURRENT.remove();
        }
    }

    /**
     * Code that calls a job.
     *
     * @param <X> what it throws
     */
    public interface Caller<X extends Throwable> {
        void call() throws X;
    }

    private record Delivery(JobDeclaration job, Tick tick) {}
}
