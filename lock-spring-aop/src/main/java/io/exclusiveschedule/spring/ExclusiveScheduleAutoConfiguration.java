package io.exclusiveschedule.spring;

import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.spring.internal.operate.EndpointConfiguration;
import io.exclusiveschedule.spring.internal.settings.BackendChoice;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;

/** Switches {@link ExclusiveSchedule} on under Spring Boot. Each backend brings its own provider. */
@AutoConfiguration
@Import({ExclusiveScheduleConfiguration.class, EndpointConfiguration.class})
public final class ExclusiveScheduleAutoConfiguration {

    ExclusiveScheduleAutoConfiguration() {}

    @Bean(BackendChoice.AUTO_CONFIGURED_PROVIDER)
    @Conditional(BackendChoice.MemoryChosen.class)
    @ConditionalOnMissingBean(LockProvider.class)
    InMemoryLockProvider memoryLockProvider() {
        return new InMemoryLockProvider();
    }
}
