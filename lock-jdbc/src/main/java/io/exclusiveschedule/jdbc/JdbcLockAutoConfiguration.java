package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.LockProvider;
import javax.sql.DataSource;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;
import org.springframework.core.type.AnnotatedTypeMetadata;

/**
 * Keeps the locks in the application's database, or behind the {@code DataSource} bean named
 * {@code exclusiveScheduleDataSource} if there is one.
 */
@AutoConfiguration(
        afterName = {
            "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration",
            "org.springframework.boot.jdbc.autoconfigure.JndiDataSourceAutoConfiguration",
            "org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration",
            "org.springframework.boot.autoconfigure.jdbc.JndiDataSourceAutoConfiguration"
        })
@Conditional(JdbcLockAutoConfiguration.OnJdbcBackend.class)
@ConditionalOnBean(DataSource.class)
@EnableConfigurationProperties(JdbcProperties.class)
@Import(MigrationsFirst.class)
public final class JdbcLockAutoConfiguration {

    JdbcLockAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean(LockProvider.class)
    JdbcLockProvider exclusiveScheduleLockProvider(
            ListableBeanFactory beans, JdbcProperties properties, ObjectProvider<SqlDialect> dialect) {
        JdbcLockProvider.Builder builder = JdbcLockProvider.builder(dataSource(beans))
                .table(properties.table())
                .timeLimit(properties.timeLimit())
                .initializeSchema(properties.initializeSchema());
        dialect.ifAvailable(builder::dialect);
        return builder.build();
    }

    private static DataSource dataSource(ListableBeanFactory beans) {
        if (beans.containsBean(JdbcLockProvider.DATA_SOURCE_BEAN)) {
            return beans.getBean(JdbcLockProvider.DATA_SOURCE_BEAN, DataSource.class);
        }
        try {
            return beans.getBean(DataSource.class);
        } catch (NoUniqueBeanDefinitionException e) {
            // Without the cause, whose own failure analysis would hide this cure.
            throw new IllegalStateException(
                    "The locks could be kept behind any of the DataSource beans " + e.getBeanNamesFound()
                            + ": mark one @Primary, or also name it " + JdbcLockProvider.DATA_SOURCE_BEAN);
        }
    }

    static final class OnJdbcBackend implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            String backend = context.getEnvironment()
                    .getProperty("exclusive-schedule.backend", "")
                    .strip();
            return backend.isEmpty() || backend.equalsIgnoreCase("jdbc");
        }
    }
}
