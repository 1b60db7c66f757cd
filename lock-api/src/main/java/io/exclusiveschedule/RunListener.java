package io.exclusiveschedule;

/**
 * Hears what happens to jobs on this node. Each listener is called in order on a thread of its own, so one that throws
 * or is slow harms nothing else. One that falls 50,000 events behind misses the following ones, with a warning.
 */
@FunctionalInterface
public interface RunListener {

    /** Called shortly after the event. */
    void onEvent(RunEvent event);
}
