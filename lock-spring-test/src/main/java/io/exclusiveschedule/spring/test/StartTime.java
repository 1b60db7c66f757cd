package io.exclusiveschedule.spring.test;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.type.AnnotationMetadata;

/** Makes a {@link VirtualTime} bean of the annotation's start. */
final class StartTime implements ImportBeanDefinitionRegistrar {

    private static final String BEAN = "exclusiveScheduleVirtualTime";

    @Override
    public void registerBeanDefinitions(AnnotationMetadata test, BeanDefinitionRegistry registry) {
        Instant start =
                parse(test.getAnnotations().get(AutoConfigureTestSchedule.class).getString("start"));
        if (!registry.containsBeanDefinition(BEAN)) {
            registry.registerBeanDefinition(
                    BEAN, new RootBeanDefinition(VirtualTime.class, () -> new VirtualTime(start)));
        }
    }

    static Instant parse(String text) {
        try {
            return OffsetDateTime.parse(text).toInstant();
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(
                    "@AutoConfigureTestSchedule(start = \"" + text + "\") is no time with an offset. Write it like"
                            + " \"2026-01-01T00:00:00Z\"",
                    e);
        }
    }
}
