package io.exclusiveschedule.benchmarks;

import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Run;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.StoreSnapshot;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Many runs that a real runner keeps alive: one job with a dynamic name for each, as with a lock per tenant. */
final class Leases implements AutoCloseable {

    private final LockProvider provider;
    private final ExclusiveRunner runner;
    private final LockSpec spec;
    private final AtomicInteger lost = new AtomicInteger();
    private final AtomicReference<@Nullable String> firstTrouble = new AtomicReference<>();
    private List<Run> runs = List.of();
    private int asked;

    Leases(LockProvider provider, String job, Duration lease) {
        this.provider = provider;
        this.spec = LockSpec.named(job).withLockAtMostFor(lease);
        this.runner = ExclusiveRunner.builder(provider)
                .listener(event -> {
                    if (event instanceof RunEvent.LeaseLost loss) {
                        lost.incrementAndGet();
                        firstTrouble.compareAndSet(null, "a lease was lost: " + loss.reason());
                    } else if (event instanceof RunEvent.StoreFailed failed) {
                        firstTrouble.compareAndSet(
                                null,
                                failed.step() + " failed: " + failed.cause().getMessage());
                    } else if (event instanceof RunEvent.Skipped skip && skip.reason() != SkipReason.STORE_FAILURE) {
                        firstTrouble.compareAndSet(null, "a run was skipped as " + skip.reason());
                    }
                })
                .build();
    }

    /** A store that fails this early is not reachable or not set up, which says nothing about a backend's limit. */
    void startWith(int count) {
        List<String> problems = provider.checkSetUp();
        Checks.that(problems.isEmpty(), "the store is not set up: " + String.join("; ", problems));
        growTo(count);
        int held = heldHere();
        Checks.that(
                held == count && heldInStore() == count,
                "the store did not grant the first leases (" + held + " of " + count + " held): " + firstTrouble());
    }

    /** Why leases are missing, if some are. */
    String firstTrouble() {
        return requireNonNullElse(firstTrouble.get(), "the store has dropped some");
    }

    /** Stops early once a lease is lost or refused, since the rest would only queue behind an overloaded store. */
    void growTo(int total) {
        AtomicBoolean refused = new AtomicBoolean();
        List<Optional<Run>> taken = Parallel.map(asked, total, index -> {
            Optional<Run> run = refused.get() || lost.get() > 0
                    ? Optional.empty()
                    : runner.start(spec.withDynamicName(name(index)), Firing.direct())
                            .value();
            refused.compareAndSet(false, run.isEmpty());
            return run;
        });
        runs = Stream.concat(runs.stream(), taken.stream().flatMap(Optional::stream))
                .toList();
        asked = total;
    }

    /** How many this node believes that it holds. */
    int heldHere() {
        return (int) runs.stream().filter(run -> run.lease().isHeld()).count();
    }

    /** How many the store says are held. */
    int heldInStore() {
        StoreSnapshot snapshot = read();
        return (int) snapshot.records().values().stream()
                .filter(record -> record.isHeld(snapshot.time()))
                .count();
    }

    /** How many the store has seen no release of. Merely lapsing does not count as one. */
    int unreleasedInStore() {
        return (int) read().records().values().stream()
                .map(LockRecord::lease)
                .filter(lease -> lease != null && lease.outcome() == null)
                .count();
    }

    /** Returns how many of the runs had their lease to the end. */
    int returnAll() {
        List<Run> ending = runs;
        runs = List.of();
        return (int) Parallel.map(0, ending.size(), index -> ending.get(index).finish(null)).stream()
                .filter(Outcome.SUCCEEDED::equals)
                .count();
    }

    private StoreSnapshot read() {
        return provider.read(IntStream.range(0, asked).mapToObj(this::name).toList());
    }

    private String name(int index) {
        return spec.job() + "-" + index;
    }

    @Override
    public void close() {
        returnAll();
        runner.close();
    }
}
