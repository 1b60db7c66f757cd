package io.exclusiveschedule.spring.internal.runtime;

import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.core.Ordered;

/**
 * Refuses new runs as soon as the context starts to close, and waits for running jobs after the schedulers' phase but
 * before the stores' clients stop. Schedulers differ in whether they wait or interrupt, so none is relied on.
 */
public final class GracefulShutdown implements SmartLifecycle, ApplicationListener<ContextClosedEvent>, Ordered {

    private final ApplicationContext context;
    private final Stores stores;
    private volatile boolean running;
    private volatile boolean closing;

    public GracefulShutdown(ApplicationContext context, Stores stores) {
        this.context = context;
        this.stores = stores;
    }

    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        if (event.getApplicationContext().equals(context)) {
            closing = true;
            stores.beginShutdown();
        }
    }

    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public int getPhase() {
        return Integer.MAX_VALUE / 2 - 1;
    }

    @Override
    public void start() {
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        // A context that is only paused will be started again.
        if (closing) {
            stores.destroy();
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}
