package io.exclusiveschedule.spring.internal.declare;

import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.internal.scan.Weaving;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.core.KotlinDetector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.Schedules;
import org.springframework.util.ClassUtils;

/** What a method and its other annotations must be like for the attributes to keep their promises. */
public final class MethodRules {

    public static final String LIFECYCLE_CALLBACK =
            "Spring calls a lifecycle method on the bare bean. To run a job at start-up, put"
                    + " @EventListener(ApplicationReadyEvent.class) on it instead";

    private static final Set<String> LIFECYCLE_ANNOTATIONS =
            Set.of("jakarta.annotation.PostConstruct", "jakarta.annotation.PreDestroy");

    private MethodRules() {}

    static List<String> faults(
            Class<?> beanClass, Method method, JobDeclaration.Attributes declared, Set<Scheduled> schedules) {
        List<String> faults = new ArrayList<>();
        if (isLifecycleCallback(beanClass, method)) {
            faults.add("the proxy cannot reach it, because " + LIFECYCLE_CALLBACK);
        } else if (!Weaving.covers(method)) {
            whyNotOverridable(beanClass, method)
                    .ifPresent(why ->
                            faults.add("the proxy cannot reach it, because " + why + ". " + Weaving.cure(method)));
        }
        if (schedules.isEmpty()
                && !AnnotatedElementUtils.findMergedRepeatableAnnotations(method, Scheduled.class, Schedules.class)
                        .isEmpty()) {
            faults.add(
                    "Spring never schedules it, because @Scheduled is only on a method that it overrides. Repeat @Scheduled here");
        }
        ExclusiveSchedule annotation = declared.annotation();
        boolean follows = declared.leader() != null;
        boolean recurs = follows || schedules.stream().anyMatch(MethodRules::recurs);
        if (follows) {
            checkFollower(method, declared, schedules, faults);
        }
        if (annotation.rerunAbandoned()) {
            checkRecovery("rerunAbandoned = true", declared, recurs, "a recurring", faults);
        }
        if (!declared.spec().retryAfter().isEmpty()) {
            checkRecovery("retryAfter = \"" + annotation.retryAfter() + "\"", declared, recurs, "a recurring", faults);
        }
        if (!annotation.forEach().isBlank()) {
            String attribute = "forEach = \"" + annotation.forEach() + "\"";
            boolean allRecur = recurs && schedules.stream().allMatch(MethodRules::recurs);
            checkRecovery(attribute, declared, allRecur, "a recurring", faults);
            checkKeyed(attribute, beanClass, method, declared, faults);
        }
        checkLimit("parallelism", annotation.parallelism(), 1, annotation, faults);
        checkLimit("clusterParallelism", annotation.clusterParallelism(), ForEach.NO_LIMIT, annotation, faults);
        if (declared.spec().catchUpWithin().isPresent()) {
            checkRecovery(
                    "catchUpWithin = \"" + annotation.catchUpWithin() + "\"",
                    declared,
                    follows || schedules.stream().anyMatch(MethodRules::isCron),
                    "a cron",
                    faults);
        }
        if (annotation.everyTick()) {
            checkEveryTick(declared, schedules, faults);
        }
        if (declared.spec().fenced() && declared.shape() == ReturnShape.REACTIVE) {
            faults.add(
                    "fenced = true covers transactions on the job's thread, and reactive or suspending work has none."
                            + " Make the method blocking, or check the lease's token yourself");
        }
        return faults;
    }

    static Optional<String> whyNotOverridable(Class<?> beanClass, Method method) {
        int modifiers = method.getModifiers();
        int forbidden = modifiers & (Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL);
        if (forbidden != 0) {
            return Optional.of(
                    "it is " + Modifier.toString(forbidden) + ". Remove that modifier (in Kotlin, make it open)");
        }
        if (Modifier.isFinal(beanClass.getModifiers())) {
            return Optional.of("its class is final. Remove that modifier (in Kotlin, make the class open)");
        }
        if (!Modifier.isPublic(modifiers)
                && !Modifier.isProtected(modifiers)
                && !method.getDeclaringClass().getPackageName().equals(beanClass.getPackageName())) {
            return Optional.of("it is package-private in another package. Make it protected or public");
        }
        return Optional.empty();
    }

    private static boolean isLifecycleCallback(Class<?> beanClass, Method method) {
        return LIFECYCLE_ANNOTATIONS.stream()
                        .anyMatch(annotation -> AnnotatedElementUtils.isAnnotated(method, annotation))
                || Stream.of(InitializingBean.class, DisposableBean.class)
                        .anyMatch(callbacks -> callbacks.isAssignableFrom(beanClass)
                                && ClassUtils.hasMethod(callbacks, method.getName(), method.getParameterTypes()));
    }

    private static void checkRecovery(
            String attribute, JobDeclaration.Attributes declared, boolean hasTicks, String kind, List<String> faults) {
        if (!hasTicks) {
            faults.add(
                    attribute + " needs ticks. Add " + kind + " @Scheduled to the method, or leave the attribute out");
        }
        if (!declared.annotation().oncePerTick()) {
            faults.add(attribute + " contradicts oncePerTick = false, which records no ticks. Leave one of them out");
        }
        if (declared.dynamicName() != null) {
            faults.add(attribute + " must know which record to watch, but name = \""
                    + declared.spec().job() + "\" is worked out at each call. Use a fixed name or a placeholder");
        }
    }

    private static void checkFollower(
            Method method, JobDeclaration.Attributes declared, Set<Scheduled> schedules, List<String> faults) {
        String attribute = "after = \"" + declared.leader() + "\"";
        checkRecovery(attribute, declared, true, "", faults);
        if (!schedules.isEmpty()) {
            faults.add(attribute + " takes the place of @Scheduled. Leave one of them out");
        }
        int continuations = KotlinDetector.isSuspendingFunction(method) ? 1 : 0;
        if (declared.annotation().forEach().isBlank() && method.getParameterCount() > continuations) {
            faults.add(attribute + " has no arguments to give the method. Remove its parameters, or add forEach");
        }
    }

    private static void checkEveryTick(
            JobDeclaration.Attributes declared, Set<Scheduled> schedules, List<String> faults) {
        if (declared.leader() != null) {
            faults.add("everyTick = true does not go with after = \"" + declared.leader() + "\", which runs only the"
                    + " leader's newest tick. Leave it out: Lease.window() covers the ticks in between");
        } else if (schedules.isEmpty() || !schedules.stream().allMatch(MethodRules::isCron)) {
            faults.add("everyTick = true needs ticks at fixed times. Give each @Scheduled of the method a cron"
                    + " expression, or leave the attribute out");
        } else if (declared.spec().catchUpWithin().isEmpty()) {
            faults.add("everyTick = true must know how long a tick stays owed. Add catchUpWithin, such as \"30d\"");
        }
    }

    private static void checkLimit(
            String attribute, int value, int byDefault, ExclusiveSchedule annotation, List<String> faults) {
        if (value != byDefault && annotation.forEach().isBlank()) {
            faults.add(attribute + " = " + value
                    + " says how many keys run at a time, but there are none. Add forEach, or leave it out");
        } else if (value != byDefault && (value < 1 || value > ForEach.MOST_PARALLELISM)) {
            faults.add(attribute + " = " + value + " is out of range. Use 1 to " + ForEach.MOST_PARALLELISM);
        }
    }

    private static void checkKeyed(
            String attribute,
            Class<?> beanClass,
            Method method,
            JobDeclaration.Attributes declared,
            List<String> faults) {
        if (declared.shape() != ReturnShape.VALUE
                || AnnotatedElementUtils.hasAnnotation(method, Async.class)
                || AnnotatedElementUtils.hasAnnotation(beanClass, Async.class)) {
            faults.add(attribute + " runs each key on a thread of the job's own, so the method must do its work there."
                    + " Remove @Async, return no future or publisher, and set parallelism instead");
        } else if (method.getParameterCount() > 1) {
            faults.add(attribute + " gives the method one key, but it has " + method.getParameterCount()
                    + " parameters. Keep one, or none and use Lease.key()");
        }
    }

    private static boolean isCron(Scheduled schedule) {
        return !schedule.cron().isEmpty();
    }

    private static boolean recurs(Scheduled schedule) {
        return schedule.fixedRate() >= 0
                || schedule.fixedDelay() >= 0
                || !(schedule.cron() + schedule.fixedRateString() + schedule.fixedDelayString()).isEmpty();
    }
}
