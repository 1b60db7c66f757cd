package io.exclusiveschedule.spring.internal.observe;

import io.exclusiveschedule.spring.internal.settings.Settings;
import io.exclusiveschedule.spring.internal.trigger.KnownJobs;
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
    static RunMeters exclusiveScheduleRunMeters(
            KnownJobs jobs,
            JobWatch watch,
            HistoryService history,
            ObjectProvider<MeterRegistry> registries,
            Settings settings) {
        return new RunMeters(jobs, watch, history, registries, settings.metricsRefreshInterval());
    }
}
