package io.exclusiveschedule.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.context.annotation.Import;

/**
 * Switches {@link ExclusiveSchedule} on in Spring without Boot. Declare a {@code LockProvider} bean, and
 * {@code @EnableScheduling} as usual.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Import(ExclusiveScheduleConfiguration.class)
public @interface EnableExclusiveSchedule {}
