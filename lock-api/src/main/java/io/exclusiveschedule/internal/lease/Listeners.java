package io.exclusiveschedule.internal.lease;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.RunListener;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands events to each listener in order on a thread of its own. Publishing never blocks. */
final class Listeners {

    static final int BACKLOG_LIMIT = 50_000;

    private static final Logger log = LoggerFactory.getLogger(ExclusiveRunner.class);

    private final List<Mailbox> mailboxes;

    Listeners(List<RunListener> listeners, Workers workers) {
        this.mailboxes = listeners.stream()
                .map(listener -> new Mailbox(listener, workers))
                .toList();
    }

    void publish(RunEvent event) {
        for (Mailbox mailbox : mailboxes) {
            mailbox.post(event);
        }
    }

    private static final class Mailbox {

        private final RunListener listener;
        private final Workers workers;
        private final Loop loop;
        private final BlockingQueue<RunEvent> events = new LinkedBlockingQueue<>(BACKLOG_LIMIT);
        private final AtomicLong dropped = new AtomicLong();

        Mailbox(RunListener listener, Workers workers) {
            this.listener = listener;
            this.workers = workers;
            this.loop = new Loop(workers, workers.newPool(Workers.LISTENER, 1), this::drain);
        }

        void post(RunEvent event) {
            if (!events.offer(event)) {
                dropped.incrementAndGet();
            }
            loop.wake();
        }

        private void drain() {
            for (RunEvent event = events.poll(); event != null; event = events.poll()) {
                try {
                    listener.onEvent(event);
                } catch (Throwable failure) {
                    log.warn("Listener {} failed on {}", listener, event, failure);
                }
            }
            long missed = dropped.getAndSet(0);
            if (missed > 0) {
                log.warn("Listener {} is too slow and missed {} events", listener, missed);
            }
            workers.linger();
        }
    }
}
