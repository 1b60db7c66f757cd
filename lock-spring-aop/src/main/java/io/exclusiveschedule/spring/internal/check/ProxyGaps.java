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
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/** Finds the code that does not do through a bean's proxy what it seems to do. Each class is read once. */
final class ProxyGaps {
    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);

    private final ConfigurableListableBeanFactory beans;
    private final JobCatalog catalog;
    private final Map<Class<?>, List<String>> searched = new ConcurrentHashMap<>();

    ProxyGaps(ConfigurableListableBeanFactory beans, JobCatalog catalog) {
        this.beans = beans;
        this.catalog = catalog;
    }

    /** What is wrong with the class that has this job, each with its cure. */
    List<String> problemsAround(JobDeclaration job) {
        return searched.computeIfAbsent(job.beanClass(), beanClass -> search(beanClass, catalog.beansWith(job)));
    }

    private List<String> search(Class<?> beanClass, List<String> beanNames) {
        try {
            List<String> faults = new ArrayList<>(SelfCalls.faults(beanClass, catalog.jobsOf(beanClass), beans));
            faults.addAll(checkFinalMethods(beanClass, beanNames));
            return faults.stream()
                    .map(fault -> "In bean \"" + String.join("\" and \"", beanNames) + "\", " + fault)
                    .toList();
        } catch (RuntimeException | LinkageError unreadable) {
            log.warn("Cannot read the code of {}, so its calls to its own jobs are not checked", beanClass, unreadable);
            return List.of();
        }
    }

    /** Such a method works when the bean itself calls it, so only a call from another bean is refused. */
    private List<String> checkFinalMethods(Class<?> beanClass, List<String> beanNames) {
        List<Method> broken = finalMethodsThatUseFields(beanClass);
        List<String> faults = new ArrayList<>();
        for (Method method : broken) {
            beanNames.stream()
                    .flatMap(name -> Stream.of(beans.getDependentBeans(name)))
                    .filter(user -> calls(user, beanClass, method))
                    .forEach(user ->
                            faults.add(MethodCode.Id.of(method) + " is final and uses fields, and bean \"" + user
                                    + "\" calls it. It would run on the proxy that locks the jobs, whose fields are null or zero."
                                    + " Remove final (in Kotlin, make it open), or move the jobs to another bean"));
        }
        if (!broken.isEmpty() && faults.isEmpty()) {
            log.warn(
                    "{} has jobs, so other beans are given a proxy of it, whose fields are null or zero. These final"
                            + " methods use fields: {}. No bean was seen to call them. Before one does, remove final"
                            + " (in Kotlin, make them open)",
                    beanClass.getName(),
                    broken.stream().map(MethodCode.Id::of).toList());
        }
        return faults;
    }

    private boolean calls(String user, Class<?> beanClass, Method method) {
        Class<?> type = beans.containsBean(user) ? beans.getType(user, false) : null;
        return type != null && BeanCode.callsFromOutside(ClassUtils.getUserClass(type), beanClass, method);
    }

    // A protected one is left out: callers from outside the bean seldom see it.
    private List<Method> finalMethodsThatUseFields(Class<?> beanClass) {
        List<Method> finals = BeanCode.typesOf(beanClass).stream()
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .filter(method -> Modifier.isFinal(method.getModifiers())
                        && (method.getModifiers() & (Modifier.PRIVATE | Modifier.PROTECTED | Modifier.STATIC)) == 0
                        && catalog.find(method, beanClass) == null)
                .toList();
        if (finals.isEmpty() || catalog.jobsOf(beanClass).stream().noneMatch(JobDeclaration::isOverridable)) {
            return List.of();
        }
        return finals.stream()
                .filter(BeanCode.of(beanClass)::usesFieldsPastProxy)
                .toList();
    }
}
