package io.exclusiveschedule.jdbc;

import org.springframework.beans.factory.BeanCreationException;
import org.springframework.beans.factory.BeanCurrentlyInCreationException;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/**
 * Runs Boot's migrations before a provider or a fence first contacts its database, which may be as early as another
 * bean's {@code @PostConstruct}. A dependency between the beans would not do: a migration may itself need the provider.
 */
@Configuration(proxyBeanMethods = false)
final class MigrationsFirst {

    /** {@link AfterMigrations} makes this bean depend on every migration, so asking for it runs them. */
    static final class Migrated {}

    @Bean
    @Lazy
    static Migrated exclusiveScheduleMigrated() {
        return new Migrated();
    }

    @Bean
    static BeanPostProcessor exclusiveScheduleMigrationsFirst(BeanFactory beans) {
        return new BeanPostProcessor() {
            @Override
            public Object postProcessBeforeInitialization(Object bean, String name) {
                if (bean instanceof JdbcLockProvider provider) {
                    provider.beforeFirstContact(onThisThread(beans));
                } else if (bean instanceof JdbcFence fence) {
                    fence.beforeFirstContact(onThisThread(beans));
                }
                return bean;
            }
        };
    }

    /** The library's own threads must not create beans: that can deadlock with the thread that starts the context. */
    private static Runnable onThisThread(BeanFactory beans) {
        Thread starting = Thread.currentThread();
        return () -> {
            if (starting.equals(Thread.currentThread())) {
                migrate(beans);
            }
        };
    }

    private static void migrate(BeanFactory beans) {
        try {
            beans.getBean("exclusiveScheduleMigrated");
        } catch (BeanCreationException e) {
            // The caller is a migration, or a bean that one needs, and cannot wait for itself.
            if (!e.contains(BeanCurrentlyInCreationException.class)) {
                throw e;
            }
        }
    }
}
