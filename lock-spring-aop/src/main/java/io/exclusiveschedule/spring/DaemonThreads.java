package io.exclusiveschedule.spring;

import java.util.concurrent.ThreadFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Makes this module's few threads, which never keep the JVM alive. */
final class DaemonThreads {

    private DaemonThreads() {}

    static ThreadFactory named(String purpose) {
        CustomizableThreadFactory threads = new CustomizableThreadFactory("exclusive-" + purpose + "-");
        threads.setDaemon(true);
        return threads;
    }
}
