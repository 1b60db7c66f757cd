package io.exclusiveschedule.spring.internal.scan;

import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.aspectj.weaver.loadtime.Aj;
import org.springframework.core.KotlinDetector;

/** Finds out whether the AspectJ weaver has in fact put the aspect on a method. It needs no AspectJ to say no. */
public final class Weaving {
    private static final String ASPECT = ExclusiveSchedule.class.getPackageName() + ".ExclusiveScheduleAspect";

    private static final ClassValue<Boolean> WOVEN = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return hasAspect(type);
        }
    };

    private Weaving() {}

    /** Whether the method is locked however it is called. */
    public static boolean covers(Method method) {
        return WOVEN.get(method.getDeclaringClass()) && whyNotWeavable(method).isEmpty();
    }

    /** What it would take for the weaver to cover a method that it does not. */
    public static String cure(Method method) {
        return whyNotWeavable(method)
                .map(why -> "The AspectJ weaver does not cover it: " + why)
                .orElse("Or have the AspectJ weaver weave "
                        + method.getDeclaringClass().getName());
    }

    // Must agree with the aspect's pointcut.
    private static Optional<String> whyNotWeavable(Method method) {
        if (Modifier.isStatic(method.getModifiers())) {
            return Optional.of("a static method belongs to no context");
        }
        if (KotlinDetector.isSuspendingFunction(method)) {
            return Optional.of("a suspend function is entered again each time that it resumes");
        }
        boolean matched = Stream.of(method.getDeclaredAnnotations())
                .map(Annotation::annotationType)
                .anyMatch(type -> type == ExclusiveSchedule.class || type.isAnnotationPresent(ExclusiveSchedule.class));
        return matched
                ? Optional.empty()
                : Optional.of(
                        "its annotation is inherited, or two meta-annotations deep. Put @ExclusiveSchedule on the method itself");
    }

    // A loaded class shows that it was woven, but not with which aspects. Its file or its weaver knows.
    private static boolean hasAspect(Class<?> type) {
        long bodies = Stream.of(type.getDeclaredMethods())
                .filter(method -> method.getName().contains(MethodCode.WOVEN_BODY))
                .count();
        if (bodies == 0) {
            return false;
        }
        Optional<ClassFile> file = ClassFile.of(type);
        if (file.isPresent() && file.get().uses(ASPECT.replace('.', '/'))) {
            return true;
        }
        long bodiesBeforeLoading = file.stream()
                .flatMap(compiled -> compiled.methods(List.of()).stream())
                .filter(method -> method.id.name().contains(MethodCode.WOVEN_BODY))
                .count();
        return bodies > bodiesBeforeLoading && LoadTimeWeaver.hasAspect(type.getClassLoader());
    }

    /** Loaded only for a class that was woven as it was loaded. */
    private static final class LoadTimeWeaver {
        static boolean hasAspect(ClassLoader loader) {
            String aspects = new Aj().getNamespace(loader);
            return aspects != null && aspects.contains(ASPECT);
        }
    }
}
