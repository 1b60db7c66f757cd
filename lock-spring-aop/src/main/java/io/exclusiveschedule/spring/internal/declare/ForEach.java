package io.exclusiveschedule.spring.internal.declare;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.internal.keys.KeyList;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.stream.BaseStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodParameter;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.format.datetime.standard.DateTimeFormatterRegistrar;
import org.springframework.format.support.DefaultFormattingConversionService;
import org.springframework.util.ClassUtils;

/** A job's {@code forEach}: where its keys come from, and how each reaches the method. */
public final class ForEach {

    static final int MOST_PARALLELISM = 1_000;

    /** The default of {@code clusterParallelism}. */
    static final int NO_LIMIT = Integer.MAX_VALUE;

    private static final boolean HAS_TRANSACTIONS =
            ClassUtils.isPresent("org.springframework.transaction.TransactionManager", ForEach.class.getClassLoader());

    private final ConfigurableListableBeanFactory beans;
    private final JobExpression expression;
    private final ExclusiveSchedule annotation;
    private final @Nullable TypeDescriptor parameter;

    ForEach(String text, ExclusiveSchedule annotation, Method method, ConfigurableListableBeanFactory beans) {
        this.beans = beans;
        this.expression = JobExpression.value(text, beans);
        this.annotation = annotation;
        this.parameter = method.getParameterCount() == 0 ? null : new TypeDescriptor(new MethodParameter(method, 0));
    }

    public int parallelism() {
        return annotation.parallelism();
    }

    /** 0 for no limit. */
    public int clusterParallelism() {
        return annotation.clusterParallelism() == NO_LIMIT ? 0 : annotation.clusterParallelism();
    }

    /** Asks the application for its keys. */
    public KeyList evaluate(LockSpec job) {
        Optional<String> streamingBean =
                HAS_TRANSACTIONS ? expression.beanThatReturns(BaseStream.class) : Optional.empty();
        return streamingBean.isPresent()
                ? StreamTransaction.around(streamingBean.get(), beans, () -> read(job))
                : read(job);
    }

    private KeyList read(LockSpec job) {
        Object source = expression.value();
        if (source instanceof BaseStream<?, ?> stream) {
            try (stream) {
                return KeyList.of(job, stream.sequential().spliterator(), this::keyOf);
            }
        }
        if (source instanceof Iterable<?> iterable) {
            return KeyList.of(job, iterable.spliterator(), this::keyOf);
        }
        if (source != null && source.getClass().isArray()) {
            Stream<Object> elements =
                    IntStream.range(0, Array.getLength(source)).mapToObj(i -> Array.get(source, i));
            return KeyList.of(job, elements.spliterator(), this::keyOf);
        }
        throw new IllegalArgumentException("forEach = \"" + expression + "\" of \"" + job.job() + "\" gave "
                + (source == null ? "null" : "a " + source.getClass().getName())
                + ". Give an Iterable, an array or a Stream");
    }

    /** The text is that of the converted value, so that a direct call with that value takes the same lock. */
    public KeyList.Key keyOf(Object element) {
        Object value = parameter == null ? element : converted(element, parameter);
        return new KeyList.Key(JobExpression.textOf(value), value);
    }

    private static Object converted(Object element, TypeDescriptor parameter) {
        if (ClassUtils.isAssignableValue(parameter.getType(), element)) {
            return element;
        }
        // By way of its text, because a number's own conversion would drop a fraction in silence.
        String text = JobExpression.textOf(element);
        Object value = IsoConversions.INSTANCE.convert(text, TypeDescriptor.valueOf(String.class), parameter);
        if (value == null) {
            throw new IllegalArgumentException("It is empty: leave it out of the list");
        }
        return value;
    }

    /** The key of a direct call. */
    String keyOfCall(@Nullable Object[] arguments) {
        Object argument = arguments.length == 0 ? null : arguments[0];
        if (argument == null) {
            throw new IllegalArgumentException(
                    "A direct call needs a key as the method's one argument. To run all keys,"
                            + " use ExclusiveScheduler.job(name).runNow()");
        }
        return JobExpression.textOf(argument);
    }

    /** Spring's conversions, with dates read as ISO in every locale. */
    private static final class IsoConversions {
        static final DefaultFormattingConversionService INSTANCE = create();

        private static DefaultFormattingConversionService create() {
            var conversions = new DefaultFormattingConversionService(false);
            var dates = new DateTimeFormatterRegistrar();
            dates.setUseIsoFormat(true);
            dates.registerFormatters(conversions);
            return conversions;
        }
    }
}
