package io.exclusiveschedule.spring.internal.observe;

import io.exclusiveschedule.spring.internal.runtime.Stores;
import io.exclusiveschedule.spring.internal.settings.Settings;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Adds the meters where Micrometer is present. They stay idle unless there is a registry bean. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "io.micrometer.core.instrument.MeterRegistry")
public final class MetersConfiguration {

    @Bean
    static RunMeters exclusiveScheduleRunMeters(Stores stores) {
        return new RunMeters(stores);
    }

    @Bean
    static JobGauges exclusiveScheduleGauges(
            JobWatch watch, Settings settings, RunMeters runMeters, ObjectProvider<MeterRegistry> registries) {
        return new JobGauges(watch, runMeters, registries, settings.metricsRefreshInterval());
    }
}
