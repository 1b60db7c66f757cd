package io.exclusiveschedule.spring;

import io.exclusiveschedule.spring.internal.settings.Settings;
import java.util.Map;
import org.springframework.context.annotation.ImportSelector;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.type.AnnotationMetadata;

/**
 * Chooses the in-memory backend. An import selector, because those run before any auto-configuration's conditions, and
 * Boot's own way of setting a property from an annotation differs between its versions.
 */
final class MemoryBackendSelector implements ImportSelector {
    private final ConfigurableEnvironment environment;

    MemoryBackendSelector(Environment environment) {
        this.environment = (ConfigurableEnvironment) environment;
    }

    @Override
    public String[] selectImports(AnnotationMetadata test) {
        environment
                .getPropertySources()
                .addFirst(new MapPropertySource(
                        AutoConfigureExclusiveSchedule.class.getName(), Map.of(Settings.PREFIX + "backend", "memory")));
        return new String[0];
    }
}
