package io.exclusiveschedule.spring.internal.check;

import io.exclusiveschedule.spring.internal.runtime.Stores;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.core.SpringProperties;

/**
 * Gives the node a new name when its lifecycle starts after what may have been a checkpoint. Every JVM that is restored
 * from one checkpoint would otherwise have the same name, and be granted the others' leases.
 */
public final class Restarts implements SmartLifecycle {
    private final StartUpChecks checks;
    private final Stores stores;
    private volatile boolean mayBeRestored = checkpointsOnRefresh();
    private volatile boolean running;

    public Restarts(StartUpChecks checks, Stores stores) {
        this.checks = checks;
        this.stores = stores;
    }

    /** Whether Spring will take a checkpoint just before the lifecycle starts, which an open connection would stop. */
    static boolean checkpointsOnRefresh() {
        return DefaultLifecycleProcessor.ON_REFRESH_VALUE.equalsIgnoreCase(
                SpringProperties.getProperty(DefaultLifecycleProcessor.CHECKPOINT_PROPERTY_NAME));
    }

    @Override
    public void start() {
        if (mayBeRestored) {
            stores.inUse().forEach(store -> store.leases().renameNode());
            checks.afterRestore();
        }
        mayBeRestored = true;
        running = true;
    }

    @Override
    public void stop() {
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** Just after the stores' clients have started. */
    @Override
    public int getPhase() {
        return 1;
    }
}
