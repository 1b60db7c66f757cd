package io.exclusiveschedule.spring.internal.observe;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.RunListener;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.spring.internal.declare.JobCatalog;
import io.exclusiveschedule.spring.internal.runtime.Store;
import io.exclusiveschedule.spring.internal.runtime.StoreExtension;
import io.exclusiveschedule.spring.internal.runtime.Stores;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.springframework.context.SmartLifecycle;

/** Watches every store that the application uses, from when it has started: its clock, and the records of its jobs. */
public final class JobWatch implements StoreExtension, RunListener, SmartLifecycle {
    /** Starts ahead of the web server, and stops ahead of the runners and the stores' clients. */
    static final int PHASE = Integer.MAX_VALUE / 2;

    private final JobCatalog catalog;
    private final Stores stores;
    private final InstantSource clock;
    private final Map<Store, StoreWatch> byStore = new ConcurrentHashMap<>();
    private final List<Consumer<StoreWatch>> forEveryStore = new ArrayList<>();
    private final AtomicBoolean begun = new AtomicBoolean();
    private volatile boolean running;

    public JobWatch(JobCatalog catalog, Stores stores, InstantSource clock) {
        this.catalog = catalog;
        this.stores = stores;
        this.clock = clock;
    }

    /** A job that is not watched, having been cancelled for instance, gets a watch that knows nothing yet. */
    public WatchedJob of(Store store, LockSpec job) {
        return watchOf(store).find(job.job()).orElseGet(() -> new WatchedJob(JobTraits.ofGiven(job), store));
    }

    /** Runs the action for the stores in use, and for each that comes into use later. */
    void forEveryStore(Consumer<StoreWatch> action) {
        List<StoreWatch> present;
        synchronized (forEveryStore) {
            forEveryStore.add(action);
            present = List.copyOf(byStore.values());
        }
        present.forEach(action);
    }

    @Override
    public void attach(Store store) {
        StoreWatch watch = new StoreWatch(store, clock);
        watch.listen();
        List<Consumer<StoreWatch>> actions;
        synchronized (forEveryStore) {
            byStore.put(store, watch);
            actions = List.copyOf(forEveryStore);
        }
        actions.forEach(action -> action.accept(watch));
    }

    @Override
    public List<String> checkSetUp(Store store) {
        return List.of();
    }

    @Override
    public void detach(Store store) {}

    @Override
    public void onEvent(RunEvent event) {
        if (event instanceof RunEvent.Skipped skipped && skipped.reason() == SkipReason.TOO_SOON) {
            byStore.values().forEach(watch -> watch.skippedAsTooSoon(skipped.job(), skipped.name()));
        }
    }

    @Override
    public void start() {
        running = true;
        if (!begun.getAndSet(true)) {
            catalog.observe(
                    () -> catalog.jobs().forEach(job -> watchOf(stores.of(job)).declare(job)));
            forEveryStore(StoreWatch::startReading);
        }
    }

    /** The stores' pollers rest by themselves while the context is stopped. */
    @Override
    public void stop() {
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    private StoreWatch watchOf(Store store) {
        return requireNonNull(byStore.get(store));
    }
}
