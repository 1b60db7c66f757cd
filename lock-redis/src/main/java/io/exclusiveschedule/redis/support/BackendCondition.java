package io.exclusiveschedule.redis.support;

import java.util.List;
import java.util.Locale;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.ClassUtils;

/** Matches when {@code exclusive-schedule.backend} names this backend, or is unset and nothing outranks it. */
public abstract class BackendCondition extends SpringBootCondition {

    private static final String PROPERTY = "exclusive-schedule.backend";

    private final String backend;
    private final List<String> outrankedBy;

    /** Takes the property's value for this backend, and the names of the classes that it stands back for. */
    protected BackendCondition(String backend, String... outrankedBy) {
        this.backend = backend;
        this.outrankedBy = List.of(outrankedBy);
    }

    @Override
    public final ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        String chosen = context.getEnvironment().getProperty(PROPERTY, "").strip();
        if (!chosen.isEmpty()) {
            return new ConditionOutcome(
                    backend.equals(chosen.toLowerCase(Locale.ROOT).replace('_', '-')), PROPERTY + " is " + chosen);
        }
        return outrankedBy.stream()
                .filter(type -> ClassUtils.isPresent(type, context.getClassLoader()))
                .findFirst()
                .map(type -> ConditionOutcome.noMatch(PROPERTY + " is unset and " + type + " is on the class path"))
                .orElseGet(() -> ConditionOutcome.match(PROPERTY + " is unset"));
    }
}
