package io.exclusiveschedule.spring.internal.check;

import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.runtime.Store;
import java.util.Optional;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.annotation.MergedAnnotations;

/** What must be gone from a job that has moved over from ShedLock. By name, because this module needs neither. */
final class ShedLockRules {
    private static final String ANNOTATION = "net.javacrumbs.shedlock.spring.annotation.SchedulerLock";
    private static final String BRIDGE = "io.exclusiveschedule.shedlock.ShedLockBridge";

    private ShedLockRules() {}

    /** Under another name, or without the bridge, the two annotations take two locks, and that works. */
    static Optional<String> leftoverAnnotation(JobDeclaration job, Store store, ConfigurableListableBeanFactory beans) {
        return MergedAnnotations.from(job.method(), MergedAnnotations.SearchStrategy.TYPE_HIERARCHY)
                .get(ANNOTATION)
                .getValue("name", String.class)
                .map(beans::resolveEmbeddedValue)
                .filter(name -> name.equals(job.name()) || name.contains("#{") || job.hasDynamicName())
                .filter(name -> isBridged(store))
                .map(name -> job.problem("@SchedulerLock(name = \"" + name + "\") is still on it. The bridge takes that"
                        + " lock first, so ShedLock would skip the method every time. Remove @SchedulerLock"));
    }

    // A bridge behind a decorator shows only by what it says of itself.
    private static boolean isBridged(Store store) {
        return store.provider().getClass().getName().equals(BRIDGE)
                || !store.provider().recordsEveryTick();
    }
}
