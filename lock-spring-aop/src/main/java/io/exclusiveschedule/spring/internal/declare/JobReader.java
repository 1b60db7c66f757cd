package io.exclusiveschedule.spring.internal.declare;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.internal.settings.Durations;
import io.exclusiveschedule.spring.internal.settings.Settings;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanExpressionException;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.EmbeddedValueResolver;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.expression.ExpressionException;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.Schedules;

/** Turns annotations into jobs. A fault never stops the reading, so that all of them can be reported. */
public final class JobReader {

    private final ConfigurableListableBeanFactory beans;
    private final Settings settings;

    public JobReader(ConfigurableListableBeanFactory beans, Settings settings) {
        this.beans = beans;
        this.settings = settings;
    }

    public static @Nullable ExclusiveSchedule annotationOn(Method method) {
        return AnnotatedElementUtils.findMergedAnnotation(method, ExclusiveSchedule.class);
    }

    public Map<Method, JobDeclaration> read(Class<?> beanClass) {
        Map<Method, JobDeclaration> jobs = new TreeMap<>(Comparator.comparing(Method::toString));
        if (AnnotationUtils.isCandidateClass(beanClass, ExclusiveSchedule.class)) {
            MethodIntrospector.selectMethods(
                            beanClass, (MethodIntrospector.MetadataLookup<ExclusiveSchedule>) JobReader::annotationOn)
                    .forEach(
                            (method, annotation) -> jobs.put(method, new Reading(beanClass, method, annotation).job()));
        }
        return new LinkedHashMap<>(jobs);
    }

    private final class Reading {

        private final Class<?> beanClass;
        private final Method method;
        private final ExclusiveSchedule annotation;
        private final List<String> faults = new ArrayList<>();

        Reading(Class<?> beanClass, Method method, ExclusiveSchedule annotation) {
            this.beanClass = beanClass;
            this.method = method;
            this.annotation = annotation;
        }

        JobDeclaration job() {
            String writtenName =
                    annotation.name().isEmpty() ? beanClass.getName() + "." + method.getName() : annotation.name();
            LockSpec named = attribute("name", writtenName, text -> {
                        JobExpression.checkNoBareParameter(resolved(text), method);
                        return LockSpec.named(resolved(text));
                    })
                    .orElseGet(() -> LockSpec.named(method.getName()));
            JobExpression dynamicName = named.name().contains("#{")
                    ? attribute("name", named.name(), text -> JobExpression.template(text, method, beans))
                            .orElse(null)
                    : null;
            LockSpec spec =
                    withRecovery(withDurations(settings.withDefaults(named))).withFenced(annotation.fenced());
            ForEach forEach = annotation.forEach().isBlank()
                    ? null
                    : attribute(
                                    "forEach",
                                    annotation.forEach(),
                                    text -> new ForEach(resolved(text).strip(), annotation, method, beans))
                            .orElse(null);
            JobExpression condition = annotation.condition().isBlank()
                    ? condition(Settings.PREFIX + "defaults.condition", settings.defaultCondition())
                    : condition("condition", annotation.condition());
            String provider = attribute(
                            "provider",
                            annotation.provider(),
                            text -> resolved(text).strip())
                    .orElse("");
            String leader = attribute(
                            "after", annotation.after(), text -> resolved(text).strip())
                    .orElse("");
            Set<Scheduled> schedules =
                    AnnotatedElementUtils.getMergedRepeatableAnnotations(method, Scheduled.class, Schedules.class);
            JobDeclaration.Attributes declared = new JobDeclaration.Attributes(
                    annotation,
                    spec,
                    dynamicName,
                    condition,
                    forEach,
                    provider,
                    leader.isEmpty() ? null : leader,
                    ReturnShape.of(method, faults::add),
                    !schedules.isEmpty() || !leader.isEmpty());
            faults.addAll(MethodRules.faults(beanClass, method, declared, schedules));
            return new JobDeclaration(beanClass, method, declared, faults);
        }

        private LockSpec withDurations(LockSpec defaults) {
            Optional<LockSpec> ownLease =
                    duration("lockAtMostFor", annotation.lockAtMostFor(), defaults::withLockAtMostFor);
            LockSpec leased = ownLease.orElse(defaults);
            Optional<LockSpec> ownGap =
                    duration("lockAtLeastFor", annotation.lockAtLeastFor(), leased::withLockAtLeastFor);
            LockSpec spec = ownGap.orElse(leased);
            if (ownLease.isPresent()
                    && ownGap.isPresent()
                    && spec.lockAtLeastFor().compareTo(spec.lockAtMostFor()) > 0) {
                faults.add("lockAtLeastFor = \"" + annotation.lockAtLeastFor()
                        + "\" contradicts the shorter lockAtMostFor = \"" + annotation.lockAtMostFor()
                        + "\". Shorten the first, or leave out the second");
            }
            return duration("maxRunTime", annotation.maxRunTime(), spec::withMaxRunTime)
                    .orElse(spec);
        }

        private LockSpec withRecovery(LockSpec plain) {
            LockSpec rerun =
                    plain.withRerunAbandoned(annotation.rerunAbandoned()).withEveryTick(annotation.everyTick());
            LockSpec spec = duration("catchUpWithin", annotation.catchUpWithin(), rerun::withCatchUpWithin)
                    .orElse(rerun);
            return attribute("retryAfter", annotation.retryAfter(), text -> {
                        String delays = evaluated(text);
                        return delays.isBlank()
                                ? spec
                                : spec.withRetryAfter(Arrays.stream(delays.split(",", -1))
                                        .map(Durations::parse)
                                        .toArray(Duration[]::new));
                    })
                    .orElse(spec);
        }

        private String evaluated(String text) {
            return Objects.toString(new EmbeddedValueResolver(beans).resolveStringValue(resolved(text)), "");
        }

        private @Nullable JobExpression condition(String source, String written) {
            return attribute(source, written, text -> {
                        String expression = resolved(text).strip();
                        // With keys it decides whether this node takes part, before there is a key.
                        Method context = annotation.forEach().isBlank() ? method : JobExpression.NO_PARAMETERS;
                        return expression.isEmpty() ? null : JobExpression.condition(expression, context, beans);
                    })
                    .orElse(null);
        }

        private <T> Optional<T> duration(String name, String written, Function<Duration, T> use) {
            return attribute(name, written, text -> {
                String value = evaluated(text);
                return value.isBlank() ? null : use.apply(Durations.parse(value));
            });
        }

        private <T> Optional<T> attribute(String name, String written, Function<String, @Nullable T> reader) {
            try {
                return Optional.ofNullable(reader.apply(written));
            } catch (IllegalArgumentException | ExpressionException | BeanExpressionException e) {
                faults.add(name + " = \"" + written + "\"" + resolvedForMessage(written) + ". " + e.getMessage());
                return Optional.empty();
            }
        }

        private String resolvedForMessage(String written) {
            try {
                String value = resolved(written);
                return value.equals(written) ? "" : ", which is \"" + value + "\"";
            } catch (IllegalArgumentException unresolvable) {
                return "";
            }
        }

        private String resolved(String text) {
            String value = beans.resolveEmbeddedValue(text);
            if (value == null || value.contains("${")) {
                throw new IllegalArgumentException("A placeholder has no value: set the property, or give a default");
            }
            return value;
        }
    }
}
