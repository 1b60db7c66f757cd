package io.exclusiveschedule.spring.internal.observe;

import io.exclusiveschedule.spring.internal.settings.HistorySettings;
import io.exclusiveschedule.spring.internal.settings.Problems;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.util.ClassUtils;

/** Adds the history, and its meter where Micrometer is present. */
@Configuration(proxyBeanMethods = false)
public final class HistoryConfiguration {
    private static final String DASHBOARD = "io.exclusiveschedule.dashboard.DashboardAutoConfiguration";

    @Bean
    @Lazy(false)
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static HistoryService exclusiveScheduleHistory(ApplicationContext context, Problems problems) {
        boolean hasDashboard = ClassUtils.isPresent(DASHBOARD, context.getClassLoader());
        return new HistoryService(HistorySettings.read(context.getEnvironment(), hasDashboard, problems));
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "io.micrometer.core.instrument.MeterRegistry")
    static final class Meter {
        @Bean
        static SmartInitializingSingleton exclusiveScheduleHistoryMeter(
                HistoryService history, ObjectProvider<MeterRegistry> registries) {
            return () -> {
                if (history.isOn()) {
                    registries.ifUnique(registry -> FunctionCounter.builder(
                                    RunMeters.PREFIX + "history.dropped", history, HistoryService::dropped)
                            .description("Entries of the history that this node could not write")
                            .register(registry));
                }
            };
        }
    }
}
