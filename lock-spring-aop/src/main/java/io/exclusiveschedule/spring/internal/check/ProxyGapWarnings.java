package io.exclusiveschedule.spring.internal.check;

import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.internal.declare.JobCatalog;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.scan.BeanCode;
import io.exclusiveschedule.spring.internal.scan.MethodCode;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Warns, once for each bean class with jobs, of code that does not do through a proxy what it seems to do. */
public final class ProxyGapWarnings implements SmartInitializingSingleton {
    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);

    private final ConfigurableListableBeanFactory beans;
    private final JobCatalog catalog;
    private final Set<Class<?>> searched = ConcurrentHashMap.newKeySet();

    public ProxyGapWarnings(ConfigurableListableBeanFactory beans, JobCatalog catalog) {
        this.beans = beans;
        this.catalog = catalog;
    }

    @Override
    public void afterSingletonsInstantiated() {
        catalog.observe(this::searchNewClasses);
    }

    private void searchNewClasses() {
        for (JobDeclaration job : catalog.jobs()) {
            Class<?> beanClass = job.beanClass();
            if (searched.add(beanClass)) {
                search(beanClass);
            }
        }
    }

    private void search(Class<?> beanClass) {
        try {
            SelfCalls.warnings(beanClass, catalog.jobsOf(beanClass), beans).forEach(log::warn);
            warnOfFinalMethods(beanClass);
        } catch (RuntimeException | LinkageError unreadable) {
            log.warn(
                    "Cannot read the code of {}, so its calls to its own jobs are not reported", beanClass, unreadable);
        }
    }

    // A protected one is left out: callers from outside the bean seldom see it.
    private void warnOfFinalMethods(Class<?> beanClass) {
        List<Method> finals = new ArrayList<>();
        for (Class<?> type : BeanCode.typesOf(beanClass)) {
            for (Method method : type.getDeclaredMethods()) {
                int modifiers = method.getModifiers();
                if (Modifier.isFinal(modifiers)
                        && (modifiers & (Modifier.PRIVATE | Modifier.PROTECTED | Modifier.STATIC)) == 0
                        && catalog.find(method, beanClass) == null) {
                    finals.add(method);
                }
            }
        }
        if (finals.isEmpty() || catalog.jobsOf(beanClass).stream().noneMatch(JobDeclaration::isOverridable)) {
            return;
        }
        BeanCode code = BeanCode.of(beanClass);
        Set<String> broken = finals.stream()
                .filter(code::usesFieldsPastProxy)
                .map(method -> MethodCode.Id.of(method).toString())
                .collect(Collectors.toCollection(TreeSet::new));
        if (!broken.isEmpty()) {
            log.warn(
                    "{} has jobs, so other beans are given a proxy of it. A final method runs on that proxy, whose"
                            + " fields are null or zero, and these use fields: {}. If other beans call them, remove final"
                            + " (in Kotlin, make them open)",
                    beanClass.getName(),
                    broken);
        }
    }
}
