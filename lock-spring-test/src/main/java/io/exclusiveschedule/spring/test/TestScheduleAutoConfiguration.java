package io.exclusiveschedule.spring.test;

import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.RunListener;
import io.exclusiveschedule.spring.ExclusiveScheduleAutoConfiguration;
import io.exclusiveschedule.spring.internal.runtime.Stores;
import java.time.Clock;
import java.util.Arrays;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Fallback;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.SchedulingConfigurer;

/** The beans behind {@link AutoConfigureTestSchedule}. An auto-configuration, so that they come after the test's own. */
@AutoConfiguration(before = ExclusiveScheduleAutoConfiguration.class)
@EnableScheduling
final class TestScheduleAutoConfiguration {

    private static final String CLOCK_BEAN = "exclusiveScheduleTestClock";

    @Bean(Stores.STAND_IN_BEAN)
    @Fallback
    static InMemoryLockProvider store(VirtualTime time) {
        return new InMemoryLockProvider(time.clock());
    }

    @Bean
    static TestSchedule testSchedule(VirtualTime time, ApplicationContext context) {
        return new TestSchedule(time, context);
    }

    @Bean
    @Fallback
    static RunListener exclusiveScheduleTestListener(TestSchedule schedule) {
        return schedule::onEvent;
    }

    /** Of several configurers the last one wins. */
    @Bean
    static SchedulingConfigurer exclusiveScheduleTestScheduler(TestSchedule schedule) {
        return registrar -> registrar.setScheduler(schedule.scheduler());
    }

    @Bean(CLOCK_BEAN)
    static Clock clock(VirtualTime time) {
        return time.clock();
    }

    @Bean
    static BeanFactoryPostProcessor exclusiveScheduleTestClockFirst() {
        return beans -> beans.getBeanDefinition(CLOCK_BEAN)
                .setPrimary(Arrays.stream(beans.getBeanNamesForType(Clock.class, true, false))
                        .filter(beans::containsBeanDefinition)
                        .noneMatch(name -> beans.getBeanDefinition(name).isPrimary()));
    }
}
