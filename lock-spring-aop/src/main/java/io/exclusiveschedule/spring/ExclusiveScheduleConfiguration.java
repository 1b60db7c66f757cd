package io.exclusiveschedule.spring;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.spring.internal.check.RefreshCheck;
import io.exclusiveschedule.spring.internal.check.Restarts;
import io.exclusiveschedule.spring.internal.check.StartUpChecks;
import io.exclusiveschedule.spring.internal.declare.JobCatalog;
import io.exclusiveschedule.spring.internal.declare.JobReader;
import io.exclusiveschedule.spring.internal.guard.AdvicePlacement;
import io.exclusiveschedule.spring.internal.guard.EarlyReferences;
import io.exclusiveschedule.spring.internal.guard.GuardingPostProcessor;
import io.exclusiveschedule.spring.internal.guard.JobInvoker;
import io.exclusiveschedule.spring.internal.observe.HistoryService;
import io.exclusiveschedule.spring.internal.observe.JobWatch;
import io.exclusiveschedule.spring.internal.observe.MetersConfiguration;
import io.exclusiveschedule.spring.internal.operate.JobOperations;
import io.exclusiveschedule.spring.internal.runtime.GracefulShutdown;
import io.exclusiveschedule.spring.internal.runtime.Stores;
import io.exclusiveschedule.spring.internal.settings.HistorySettings;
import io.exclusiveschedule.spring.internal.settings.Problems;
import io.exclusiveschedule.spring.internal.settings.PropertyBinding;
import io.exclusiveschedule.spring.internal.settings.Settings;
import io.exclusiveschedule.spring.internal.trigger.GivenSchedules;
import io.exclusiveschedule.spring.internal.trigger.KnownJobs;
import io.exclusiveschedule.spring.internal.trigger.SpringFields;
import io.exclusiveschedule.spring.internal.trigger.TickSchedulingInstaller;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Fallback;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** The beans behind the annotation. What the post-processors need is made early, so it looks up the rest lazily. */
@Configuration(proxyBeanMethods = false)
@Role(BeanDefinition.ROLE_INFRASTRUCTURE)
@ImportRuntimeHints({SpringFields.class, PropertyBinding.Hints.class})
@Import(MetersConfiguration.class)
final class ExclusiveScheduleConfiguration {

    private static final String DASHBOARD = "io.exclusiveschedule.dashboard.DashboardAutoConfiguration";

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static TickSchedulingInstaller exclusiveScheduleTickInstaller() {
        return new TickSchedulingInstaller();
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static Problems exclusiveScheduleProblems() {
        return new Problems();
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static Settings exclusiveScheduleSettings(Environment environment, Problems problems) {
        return Settings.read(environment, problems);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static JobCatalog exclusiveScheduleJobs(
            ConfigurableListableBeanFactory beans, Settings settings, Problems problems) {
        return new JobCatalog(new JobReader(beans, settings), problems);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static Stores exclusiveScheduleStores(ConfigurableApplicationContext context, Settings settings) {
        return new Stores(context, settings);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static EarlyReferences exclusiveScheduleEarlyReferences(ConfigurableListableBeanFactory beans) {
        return new EarlyReferences(beans);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static GuardingPostProcessor exclusiveScheduleGuard(
            JobCatalog catalog, Stores stores, EarlyReferences earlyReferences, Problems problems) {
        return new GuardingPostProcessor(catalog, new JobInvoker(catalog, stores), earlyReferences, problems);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static AdvicePlacement exclusiveScheduleAdvicePlacement(
            ConfigurableListableBeanFactory beans,
            GuardingPostProcessor guarding,
            JobCatalog catalog,
            Problems problems) {
        return new AdvicePlacement(beans, guarding, catalog, problems);
    }

    @Bean
    @Lazy(false)
    static StartUpChecks exclusiveScheduleChecks(
            ConfigurableListableBeanFactory beans, JobCatalog catalog, Stores stores, Problems problems) {
        return new StartUpChecks(beans, catalog, stores, problems);
    }

    @Bean
    static Restarts exclusiveScheduleRestarts(StartUpChecks checks, Stores stores) {
        return new Restarts(checks, stores);
    }

    @Bean
    static RefreshCheck exclusiveScheduleRefreshCheck() {
        return new RefreshCheck();
    }

    @Bean
    static GracefulShutdown exclusiveScheduleShutdown(ApplicationContext context, Stores stores) {
        return new GracefulShutdown(context, stores);
    }

    @Bean
    @Lazy(false)
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static HistoryService exclusiveScheduleHistory(ApplicationContext context, Problems problems) {
        boolean hasDashboard = ClassUtils.isPresent(DASHBOARD, context.getClassLoader());
        return new HistoryService(HistorySettings.read(context.getEnvironment(), hasDashboard, problems));
    }

    @Bean
    static KnownJobs exclusiveScheduleKnownJobs(
            JobCatalog catalog, Stores stores, ConfigurableListableBeanFactory beans) {
        return new KnownJobs(catalog, stores, beans);
    }

    @Bean
    static GivenSchedules exclusiveScheduleGivenSchedules(
            ConfigurableApplicationContext context,
            JobCatalog catalog,
            Stores stores,
            StartUpChecks checks,
            Settings settings,
            KnownJobs jobs) {
        return new GivenSchedules(context, catalog, stores, checks, settings, jobs);
    }

    @Bean
    static JobWatch exclusiveScheduleWatch(KnownJobs jobs) {
        return new JobWatch(jobs);
    }

    @Bean
    static JobOperations exclusiveScheduleOperations(
            ConfigurableListableBeanFactory beans, KnownJobs jobs, JobWatch watch) {
        return JobOperations.of(jobs, watch, beans.getBeanClassLoader());
    }

    @Bean
    static ExclusiveScheduler exclusiveScheduleScheduler(GivenSchedules given, JobOperations operations) {
        return new ExclusiveScheduler(given, operations);
    }

    @Bean(name = Stores.RUNNER_BEAN, destroyMethod = "")
    @Lazy
    @Fallback
    static ExclusiveRunner exclusiveScheduleRunner(Stores stores) {
        return stores.named("").leases();
    }
}
