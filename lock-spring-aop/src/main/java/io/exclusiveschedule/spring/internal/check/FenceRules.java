package io.exclusiveschedule.spring.internal.check;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/** Ways in which a fenced job could commit past a fence that itself works. */
final class FenceRules {
    private FenceRules() {}

    static Optional<String> unfencedNamesake(JobDeclaration job, List<JobDeclaration> all) {
        return all.stream()
                .filter(other ->
                        other.name().equals(job.name()) && !other.spec().fenced())
                .findFirst()
                .map(other -> job.problem("fenced = true, but " + other + " takes the same lock, \"" + job.name()
                        + "\", without raising the fence. Make both fenced"));
    }

    /** For the first fenced job alone. */
    static List<String> checkSetUp(JobDeclaration job, Fence fence, ConfigurableListableBeanFactory beans) {
        List<String> faults = fence.checkSetUp();
        if (faults.isEmpty() && hasTransactions(beans)) {
            warnOfUncoveredManagers(fence, beans);
        }
        return faults.stream()
                .map(fault -> job.problem("fenced = true. " + fault))
                .toList();
    }

    static Optional<String> uncoveredManager(JobDeclaration job, Fence fence, ConfigurableListableBeanFactory beans) {
        if (!hasTransactions(beans)) {
            return Optional.empty();
        }
        FenceManagers managers = new FenceManagers(beans);
        return managers.writtenThroughBy(job)
                .filter(manager -> !fence.covers(manager))
                .map(manager -> job.problem("fenced = true, but the fence does not cover the "
                        + managers.all().entrySet().stream()
                                .filter(bean -> bean.getValue().equals(manager))
                                .map(bean -> "\"" + bean.getKey() + "\" ")
                                .findFirst()
                                .orElse("")
                        + "transaction manager that it commits through, a "
                        + ClassUtils.getUserClass(manager).getSimpleName()
                        + ". That one must be a bean of a kind that can be fenced, and be named in " + Settings.PREFIX
                        + "fence.transaction-manager"));
    }

    /** Which managers the code that a job calls will use cannot be seen at start-up, so this only warns. */
    private static void warnOfUncoveredManagers(Fence fence, ConfigurableListableBeanFactory beans) {
        List<String> uncovered = new FenceManagers(beans)
                .all().entrySet().stream()
                        .filter(bean -> !fence.covers(bean.getValue()))
                        .map(Map.Entry::getKey)
                        .toList();
        if (!uncovered.isEmpty()) {
            LoggerFactory.getLogger(ExclusiveSchedule.class)
                    .warn(
                            "The fence does not cover the transaction managers {}: what a fenced job commits through"
                                    + " them is not checked. If one does, compare Lease.current().token() in those writes",
                            uncovered);
        }
    }

    private static boolean hasTransactions(ConfigurableListableBeanFactory beans) {
        return ClassUtils.isPresent("org.springframework.transaction.TransactionManager", beans.getBeanClassLoader());
    }
}
