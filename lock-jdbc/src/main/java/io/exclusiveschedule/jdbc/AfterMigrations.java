package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.LockProvider;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.sql.init.dependency.AbstractBeansOfTypeDependsOnDatabaseInitializationDetector;

/**
 * Has Boot run Flyway, Liquibase and {@code schema.sql} before it creates a lazy provider or fence, the application's own
 * included. Under lazy initialization nothing else would run them before the tables are checked.
 */
final class AfterMigrations extends AbstractBeansOfTypeDependsOnDatabaseInitializationDetector {
    @Override
    protected Set<Class<?>> getDependsOnDatabaseInitializationBeanTypes() {
        return Set.of(LockProvider.class, Fence.class, MigrationsFirst.Migrated.class);
    }

    // An eager one is checked after all singletons anyway, and a migration may itself depend on it.
    @Override
    public Set<String> detect(ConfigurableListableBeanFactory beans) {
        return super.detect(beans).stream()
                .filter(name -> beans.containsBeanDefinition(name)
                        && beans.getBeanDefinition(name).isLazyInit())
                .collect(Collectors.toSet());
    }
}
