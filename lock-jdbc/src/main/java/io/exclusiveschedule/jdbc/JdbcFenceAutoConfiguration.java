package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.Fence;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.transaction.PlatformTransactionManager;

/** Offers the fence under any backend. Nothing is looked up, checked or created until a job is fenced. */
@AutoConfiguration
@EnableConfigurationProperties(JdbcProperties.class)
@Import(MigrationsFirst.class)
public final class JdbcFenceAutoConfiguration {

    private static final String PROPERTY = "exclusive-schedule.fence.transaction-manager";

    JdbcFenceAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean(Fence.class)
    JdbcFence exclusiveScheduleFence(
            ListableBeanFactory beans,
            Environment environment,
            JdbcProperties properties,
            ObjectProvider<SqlDialect> dialect) {
        String chosen = environment.getProperty(PROPERTY, "").strip();
        JdbcFence.Builder builder = new JdbcFence.Builder(() -> managers(beans, chosen))
                .applicableIf(() -> !ofOurKind(beans).isEmpty())
                .timeLimit(properties.timeLimit())
                .initializeSchema(properties.initializeSchema());
        dialect.ifUnique(builder::dialect);
        return builder.build();
    }

    private static List<PlatformTransactionManager> ofOurKind(ListableBeanFactory beans) {
        return allManagers(beans).values().stream()
                .filter(manager -> FencedManager.find(manager).isPresent())
                .toList();
    }

    private static Map<String, PlatformTransactionManager> allManagers(ListableBeanFactory beans) {
        return BeanFactoryUtils.beansOfTypeIncludingAncestors(beans, PlatformTransactionManager.class);
    }

    /** The chosen manager, then every other that commits to the same database. */
    private static List<FencedManager> managers(ListableBeanFactory beans, String chosen) {
        Map<String, PlatformTransactionManager> all = allManagers(beans);
        FencedManager first =
                FencedManager.of(chosen.isEmpty() ? onlyOne(beans, all) : named(beans, chosen, all.keySet()));
        return Stream.concat(
                        Stream.of(first), all.values().stream().flatMap(manager -> first.sibling(manager).stream()))
                .toList();
    }

    /** The only or primary manager. Beside another kind of fence, it is enough to be the only one of this kind. */
    private static PlatformTransactionManager onlyOne(
            ListableBeanFactory beans, Map<String, PlatformTransactionManager> all) {
        PlatformTransactionManager manager =
                beans.getBeanProvider(PlatformTransactionManager.class).getIfUnique();
        List<PlatformTransactionManager> ours = ofOurKind(beans);
        if (ours.size() == 1 && beans.getBeanNamesForType(Fence.class).length > 1) {
            return ours.get(0);
        }
        if (manager != null) {
            return manager;
        }
        Set<String> names = all.keySet();
        throw new SetUpException(
                names.isEmpty()
                        ? "A job is fenced, but there is no transaction manager: add a DataSource with a"
                                + " JdbcTransactionManager or a JpaTransactionManager, or remove fenced = true"
                        : "The fence could belong to any of the transaction managers " + names + ": name one in "
                                + PROPERTY);
    }

    private static PlatformTransactionManager named(ListableBeanFactory beans, String name, Set<String> names) {
        if (beans.containsBean(name) && beans.getBean(name) instanceof PlatformTransactionManager manager) {
            return manager;
        }
        throw new SetUpException(
                PROPERTY + " is \"" + name + "\", which is no transaction manager bean: use one of " + names);
    }
}
