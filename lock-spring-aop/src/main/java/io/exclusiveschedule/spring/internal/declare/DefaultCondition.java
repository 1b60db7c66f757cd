package io.exclusiveschedule.spring.internal.declare;

import io.exclusiveschedule.spring.internal.settings.Settings;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.function.SingletonSupplier;

/** {@code exclusive-schedule.defaults.condition}, for a job that has no annotation. Parsed when first asked. */
public final class DefaultCondition implements BooleanSupplier {

    private final Supplier<Optional<JobExpression>> expression;

    public DefaultCondition(Settings settings, ConfigurableListableBeanFactory beans) {
        this.expression = SingletonSupplier.of(() -> Optional.of(settings.defaultCondition())
                .filter(text -> !text.isEmpty())
                .map(text -> JobExpression.condition(text, JobExpression.NO_PARAMETERS, beans)));
    }

    @Override
    public boolean getAsBoolean() {
        return expression
                .get()
                .map(condition -> condition.isTrue(new Object[0]))
                .orElse(true);
    }
}
