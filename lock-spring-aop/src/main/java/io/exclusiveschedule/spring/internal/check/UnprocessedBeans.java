package io.exclusiveschedule.spring.internal.check;

import io.exclusiveschedule.spring.internal.declare.JobCatalog;
import io.exclusiveschedule.spring.internal.settings.Problems;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Finds the jobs of beans that have not been through the post-processor: lazy ones, and those that missed it. */
final class UnprocessedBeans {
    private UnprocessedBeans() {}

    static void inspect(ConfigurableListableBeanFactory beans, JobCatalog catalog, Problems problems) {
        withJobs(beans, catalog::isDeclared, catalog::jobsOf).forEach((name, type) -> {
            if (wasMade(beans, name)) {
                problems.addAll(catalog.jobsOf(type).stream()
                        .map(job -> job.problem("bean \"" + name + "\" was made before proxying began, or outside the"
                                + " container, and would run unlocked. Inject it with @Lazy into the post-processor that"
                                + " needs it, or move the method to an ordinary bean"))
                        .toList());
            } else if (!Modifier.isAbstract(type.getModifiers())) {
                catalog.declare(name, type);
            }
        });
    }

    /** The types, by bean name, of the beans that have jobs and no guard so far. */
    static Map<String, Class<?>> withJobs(
            ConfigurableListableBeanFactory beans, Predicate<String> known, Function<Class<?>, Collection<?>> jobsOf) {
        Map<String, Class<?>> found = new LinkedHashMap<>();
        for (String name : namesIn(beans)) {
            Class<?> type = known.test(name) ? null : beans.getType(name, false);
            // Asking for a factory's product makes it, and so it may become known.
            if (type != null && hasJobs(type, jobsOf) && !needsNoGuard(beans, name) && !known.test(name)) {
                found.put(name, type);
            }
        }
        return found;
    }

    private static List<String> namesIn(ConfigurableListableBeanFactory beans) {
        return Stream.of(Object.class, FactoryBean.class)
                .flatMap(type -> Stream.of(beans.getBeanNamesForType(type, true, false)))
                .distinct()
                .filter(name -> !beans.containsBean(ScopedProxyUtils.getTargetBeanName(name)))
                .toList();
    }

    private static boolean hasJobs(Class<?> type, Function<Class<?>, Collection<?>> jobsOf) {
        try {
            return !jobsOf.apply(type).isEmpty();
        } catch (IllegalStateException | LinkageError unloadable) {
            // A lazy bean may mention classes that are absent. If it is ever made, the post-processor sees it.
            return false;
        }
    }

    private static boolean isSingletonMade(ConfigurableListableBeanFactory beans, String name) {
        return beans.containsSingleton(BeanFactoryUtils.transformedBeanName(name));
    }

    // Spring keeps no prototype, but it remembers who was given one.
    private static boolean wasMade(ConfigurableListableBeanFactory beans, String name) {
        return isSingletonMade(beans, name) || (beans.isPrototype(name) && beans.getDependentBeans(name).length > 0);
    }

    private static boolean needsNoGuard(ConfigurableListableBeanFactory beans, String name) {
        if (!isSingletonMade(beans, name)) {
            return false;
        }
        Object bean = beans.getBean(name);
        return Guard.isOn(bean) || isMock(bean);
    }

    // @MockitoBean registers its mock as a finished object. It does no work, so it needs no lock.
    private static boolean isMock(Object bean) {
        try {
            Object details = Class.forName("org.mockito.Mockito")
                    .getMethod("mockingDetails", Object.class)
                    .invoke(null, bean);
            return (Boolean) Class.forName("org.mockito.MockingDetails")
                    .getMethod("isMock")
                    .invoke(details);
        } catch (ReflectiveOperationException noMockito) {
            return false;
        }
    }
}
