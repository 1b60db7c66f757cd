package io.exclusiveschedule.spring.internal.check;

import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.internal.declare.JobCatalog;
import io.exclusiveschedule.spring.internal.declare.JobReader;
import io.exclusiveschedule.spring.internal.settings.Problems;
import io.exclusiveschedule.spring.internal.settings.SetUpException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Stops a context that has finished its refresh with jobs that nothing guards: those of an object that was registered
 * after the start-up checks, and those of a child context, which inherits its parent's beans but no post-processors.
 *
 * <p>Boot adds this listener to each context that it starts, where it comes ahead of scheduling. Any other child is seen
 * by the parent's bean, just after.
 */
public final class RefreshCheck implements ApplicationListener<ContextRefreshedEvent>, Ordered {
    @Override
    public void onApplicationEvent(ContextRefreshedEvent event) {
        if (!(event.getApplicationContext() instanceof ConfigurableApplicationContext context)) {
            return;
        }
        if (guardsJobs(context)) {
            UnprocessedBeans.inspect(
                    context.getBeanFactory(), context.getBean(JobCatalog.class), context.getBean(Problems.class));
        } else if (Stream.iterate(context.getParent(), Objects::nonNull, ApplicationContext::getParent)
                .anyMatch(RefreshCheck::guardsJobs)) {
            checkChild(context.getBeanFactory());
        }
    }

    private static void checkChild(ConfigurableListableBeanFactory beans) {
        List<String> problems = new ArrayList<>();
        UnprocessedBeans.withJobs(beans, name -> false, RefreshCheck::jobsOf)
                .forEach((name, type) -> jobsOf(type).forEach(job -> problems.add(problem(name, type, job))));
        if (!problems.isEmpty()) {
            throw new SetUpException(problems);
        }
    }

    private static boolean guardsJobs(ApplicationContext context) {
        return context.getBeanNamesForType(JobCatalog.class, false, false).length > 0;
    }

    private static Collection<Method> jobsOf(Class<?> type) {
        return AnnotationUtils.isCandidateClass(type, ExclusiveSchedule.class)
                ? MethodIntrospector.selectMethods(
                        type, (ReflectionUtils.MethodFilter) method -> JobReader.annotationOn(method) != null)
                : List.of();
    }

    private static String problem(String bean, Class<?> type, Method job) {
        return ClassUtils.getUserClass(type).getName() + "." + job.getName() + "(): bean \"" + bean
                + "\" is in a child context, which its parent cannot guard. Add @EnableExclusiveSchedule to a"
                + " configuration class of the child";
    }

    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
