package io.exclusiveschedule.spring.test;

import io.exclusiveschedule.spring.AutoConfigureExclusiveSchedule;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.annotation.Import;

/**
 * For a test class: runs the application's real schedule on the in-memory store and a manual clock. Nothing fires by
 * itself; the bean {@link TestSchedule} lets time pass. Each test method begins at {@link #start}, with nothing on
 * record.
 *
 * <p>The manual clock is also the context's primary {@code Clock} bean, unless the test declares a primary one itself.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
@AutoConfigureExclusiveSchedule
@Import(StartTime.class)
// Boot reads the classes from the files META-INF/spring/*.imports of this name, where each backend adds its fence.
@ImportAutoConfiguration
public @interface AutoConfigureTestSchedule {

    /** When the application starts, as an ISO time with its offset. */
    String start() default "2026-01-01T00:00:00Z";
}
