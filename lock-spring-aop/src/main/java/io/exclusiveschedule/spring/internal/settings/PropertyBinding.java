package io.exclusiveschedule.spring.internal.settings;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.BindableRuntimeHintsRegistrar;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PlaceholdersResolver;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.convert.support.GenericConversionService;
import org.springframework.core.env.Environment;

/**
 * Binds a {@link ConfigurationProperties} record as Boot does those of the backends, but early enough for the
 * post-processors, and without Boot's auto-configuration. A bad value becomes a problem and is left at null, as a blank
 * one is, so that start-up can report all of them.
 */
public final class PropertyBinding {
    private static final Map<Class<?>, String> CURES = Map.of(
            Duration.class, Durations.CURE,
            Boolean.class, "Write true or false",
            Integer.class, "Write a whole number");

    private final Binder binder;
    private final Problems problems;

    PropertyBinding(Environment environment, Problems problems) {
        this.binder = binderOf(environment);
        this.problems = problems;
    }

    @SuppressWarnings("NullAway") // A converter may return null, but this way of adding one does not say so.
    static Binder binderOf(Environment environment) {
        PlaceholdersResolver placeholders = new PropertySourcesPlaceholdersResolver(environment);
        GenericConversionService durations = new GenericConversionService();
        durations.addConverter(String.class, Duration.class, PropertyBinding::duration);
        return new Binder(
                ConfigurationPropertySources.get(environment),
                value -> String.valueOf(placeholders.resolvePlaceholders(value)).strip(),
                durations);
    }

    private static @Nullable Duration duration(String text) {
        return text.isEmpty() ? null : Durations.parse(text);
    }

    <T extends Record> T bind(Class<T> type) {
        String prefix = type.getAnnotation(ConfigurationProperties.class).value();
        return binder.bindOrCreate(prefix, Bindable.of(type), new BindHandler() {
            @Override
            public @Nullable Object onFailure(
                    ConfigurationPropertyName name, Bindable<?> target, BindContext context, Exception failure) {
                Optional.ofNullable(CURES.get(target.getType().toClass()))
                        .ifPresent(cure -> refuse(name.toString(), cure));
                return null;
            }
        });
    }

    /**
     * Gives the target a value that was set. The setter knows the limits, and what it refuses becomes a problem.
     *
     * @param key without {@value Settings#PREFIX}
     */
    <T, V> T apply(String key, @Nullable V value, T target, BiFunction<T, V, T> setter) {
        try {
            return value == null ? target : setter.apply(target, value);
        } catch (IllegalArgumentException e) {
            refuse(Settings.PREFIX + key, String.valueOf(e.getMessage()));
            return target;
        }
    }

    private void refuse(String property, String cure) {
        problems.add("The property " + property + " is \""
                + binder.bind(property, String.class).orElse("") + "\". " + cure);
    }

    /** Lets a native image bind the records. */
    public static final class Hints extends BindableRuntimeHintsRegistrar {
        Hints() {
            super(Settings.Properties.class, HistorySettings.Properties.class);
        }
    }
}
