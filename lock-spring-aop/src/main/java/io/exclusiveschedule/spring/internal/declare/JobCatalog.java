package io.exclusiveschedule.spring.internal.declare;

import io.exclusiveschedule.spring.internal.settings.Problems;
import io.exclusiveschedule.spring.internal.settings.SetUpException;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.MethodClassKey;
import org.springframework.util.ClassUtils;

/** The application's jobs, and which beans have them. */
public final class JobCatalog {

    private final JobReader reader;
    private final Problems problems;
    private final Map<Class<?>, Map<Method, JobDeclaration>> byClass = new ConcurrentHashMap<>();
    private final Map<MethodClassKey, Optional<JobDeclaration>> byInvocation = new ConcurrentHashMap<>();
    private final Map<String, Class<?>> beans = new ConcurrentSkipListMap<>();
    private final List<Runnable> observers = new CopyOnWriteArrayList<>();

    public JobCatalog(JobReader reader, Problems problems) {
        this.reader = reader;
        this.problems = problems;
    }

    public Collection<JobDeclaration> jobsOf(Class<?> type) {
        return read(ClassUtils.getUserClass(type)).values();
    }

    /** The job behind a method as a proxy or an interface sees it. */
    public @Nullable JobDeclaration find(Method method, Class<?> targetClass) {
        MethodClassKey key = new MethodClassKey(method, targetClass);
        Optional<JobDeclaration> job = byInvocation.get(key);
        if (job == null) {
            Class<?> beanClass = ClassUtils.getUserClass(targetClass);
            job = Optional.ofNullable(read(beanClass).get(AopUtils.getMostSpecificMethod(method, beanClass)));
            byInvocation.put(key, job);
        }
        return job.orElse(null);
    }

    /** Records that a bean has jobs. A lazy bean is declared by its type at start-up, and again once it is made. */
    public void declare(String beanName, Class<?> type) {
        Class<?> beanClass = ClassUtils.getUserClass(type);
        problems.addAll(jobsOf(beanClass).stream()
                .flatMap(job -> job.problems().stream())
                .toList());
        if (beanClass.equals(beans.put(beanName, beanClass))) {
            return;
        }
        try {
            observers.forEach(Runnable::run);
        } catch (SetUpException refused) {
            beans.remove(beanName);
            throw refused;
        }
    }

    public boolean isDeclared(String beanName) {
        return beans.containsKey(beanName);
    }

    /** Runs the observer now, and whenever a lazy bean brings jobs that its type did not show. */
    public void observe(Runnable observer) {
        observers.add(observer);
        observer.run();
    }

    /** By bean name, then by method. */
    public List<JobDeclaration> jobs() {
        return beans.values().stream()
                .distinct()
                .flatMap(type -> jobsOf(type).stream())
                .toList();
    }

    /** The scheduled job that this one's {@code after} names. */
    public Optional<JobDeclaration> leaderOf(JobDeclaration follower) {
        return follower.leader()
                .flatMap(name -> jobs().stream()
                        .filter(job -> job.isScheduled() && job.name().equals(name))
                        .findFirst());
    }

    public boolean isFollowed(JobDeclaration leader) {
        return jobs().stream().anyMatch(job -> job.leader().equals(Optional.of(leader.name())));
    }

    public List<String> beansWith(JobDeclaration job) {
        return beans.entrySet().stream()
                .filter(bean -> jobsOf(bean.getValue()).contains(job))
                .map(Map.Entry::getKey)
                .toList();
    }

    // Not computeIfAbsent: an expression in a duration may make other beans, which come back here.
    private Map<Method, JobDeclaration> read(Class<?> beanClass) {
        Map<Method, JobDeclaration> known = byClass.get(beanClass);
        if (known != null) {
            return known;
        }
        Map<Method, JobDeclaration> jobs = reader.read(beanClass);
        return Objects.requireNonNullElse(byClass.putIfAbsent(beanClass, jobs), jobs);
    }
}
