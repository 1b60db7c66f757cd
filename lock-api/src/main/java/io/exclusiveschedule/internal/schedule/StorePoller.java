package io.exclusiveschedule.internal.schedule;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.lease.Loop;
import io.exclusiveschedule.internal.lease.Workers;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Does all of a node's background reading of one store. Whoever wants records subscribes, and is served at its own
 * interval and whenever it asks. All who are due or nearly so share one call.
 */
public final class StorePoller {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveRunner.class);
    private static final long RETRY_PAUSE = Duration.ofSeconds(1).toNanos();

    private final Leases leases;
    private final Workers workers;
    private final Runnable onFailure;
    private final Loop loop;
    private final Set<Subscription> periodic = Collections.synchronizedSet(new LinkedHashSet<>());
    private final Set<Subscription> asking = Collections.synchronizedSet(new LinkedHashSet<>());
    private boolean failing;
    private volatile boolean suspended;
    private volatile boolean byHand;

    StorePoller(Leases leases, Runnable onFailure) {
        this.leases = leases;
        this.workers = leases.workers();
        this.onFailure = onFailure;
        this.loop = new Loop(workers, workers.newPool("poller", 1), this::round);
    }

    /** Adds a subscriber, who is asked for its part just before each read. Its first reading comes when it asks. */
    public Subscription subscribe(Supplier<Reading> subscriber) {
        return new Subscription(subscriber);
    }

    /**
     * For a test in virtual time, where a year of idle polls would take minutes: serves all who have an interval now,
     * and from now on only when this is called.
     */
    public void pollByHand() {
        byHand = true;
        asking.addAll(List.copyOf(periodic));
        loop.wake();
    }

    void suspend(boolean suspend) {
        suspended = suspend;
        loop.wake();
    }

    private void round() {
        if (suspended || leases.isShuttingDown()) {
            return;
        }
        long now = workers.nanoTime();
        List<Subscription> asked;
        synchronized (asking) {
            asked = List.copyOf(asking);
            asking.clear();
        }
        Set<Subscription> served = new LinkedHashSet<>(asked);
        List<Subscription> all = byHand ? List.of() : List.copyOf(periodic);
        if (all.stream().anyMatch(subscription -> subscription.dueAt - now <= 0)) {
            for (Subscription subscription : all) {
                if (subscription.dueAt - now <= subscription.interval / 2) {
                    subscription.dueAt = now + subscription.interval;
                    served.add(subscription);
                }
            }
        }
        all.stream()
                .mapToLong(subscription -> subscription.dueAt - now)
                .min()
                .ifPresent(delay -> loop.wakeBy(now + delay));
        served.removeIf(subscription -> subscription.cancelled);
        if (!served.isEmpty() && !read(served)) {
            asking.addAll(asked);
            loop.wakeBy(workers.nanoTime() + RETRY_PAUSE);
        }
    }

    private boolean read(Set<Subscription> served) {
        List<Reading> readings = served.stream()
                .map(subscription -> subscription.subscriber.get())
                .toList();
        StoreSnapshot snapshot;
        try {
            snapshot = leases.records()
                    .read(readings.stream()
                            .flatMap(reading -> reading.names().stream())
                            .distinct()
                            .toList());
        } catch (RuntimeException failure) {
            onFailure.run();
            if (!leases.isShuttingDown()) {
                if (!failing) {
                    log.warn(
                            "Cannot read {}, so recovery and the gauges wait until it answers: {}",
                            leases.provider(),
                            failure.toString());
                }
                failing = true;
                readings.forEach(reading -> isolated(() -> reading.failed().accept(failure)));
            }
            return false;
        }
        if (failing) {
            log.info("Reading {} again", leases.provider());
        }
        failing = false;
        long answeredAt = workers.nanoTime();
        for (Reading reading : readings) {
            // Thousands of subscribers take time, and each is to get the store's as it is by then.
            Instant time = snapshot.time().plusNanos(workers.nanoTime() - answeredAt);
            isolated(() -> reading.answered().accept(snapshot, time));
        }
        return true;
    }

    private static void isolated(Runnable delivery) {
        try {
            delivery.run();
        } catch (RuntimeException failure) {
            log.error("Could not act on what was read from the lock store", failure);
        }
    }

    /**
     * One subscriber's part in one read. Exactly one of its callbacks follows, and must not block.
     *
     * @param answered gets the records, and the store's time
     */
    public record Reading(
            Collection<String> names, BiConsumer<StoreSnapshot, Instant> answered, Consumer<RuntimeException> failed) {}

    /** A subscriber's handle. */
    public final class Subscription {

        private final Supplier<Reading> subscriber;
        private volatile long interval;
        private volatile long dueAt;
        private volatile boolean cancelled;

        private Subscription(Supplier<Reading> subscriber) {
            this.subscriber = subscriber;
        }

        /** From now on it is also served at this interval. */
        public Subscription every(Duration period) {
            interval = period.toNanos();
            dueAt = workers.nanoTime() + interval;
            periodic.add(this);
            loop.wakeBy(dueAt);
            return this;
        }

        /** Asks for a reading soon. While the store fails, it is asked again each second. */
        public void refresh() {
            asking.add(this);
            loop.wake();
        }

        public void cancel() {
            cancelled = true;
            periodic.remove(this);
            asking.remove(this);
        }
    }
}
