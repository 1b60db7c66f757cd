package io.exclusiveschedule.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.LockProvider;
import java.time.Duration;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;

/** The beans of an application without Boot, as the manual shows them. */
class PlainSpringTest {

    @Configuration(proxyBeanMethods = false)
    static class Locking {
        @Bean
        LockProvider lockProvider(DataSource dataSource) {
            return JdbcLockProvider.builder(dataSource)
                    .table("job_locks")
                    .timeLimit(Duration.ofSeconds(20))
                    .initializeSchema(SchemaInitialization.ALWAYS)
                    .build();
        }

        @Bean
        Fence fence(PlatformTransactionManager transactionManager) {
            return new JdbcFence(transactionManager);
        }
    }

    @Test
    void theProviderAndTheFenceAreOrdinaryBeans() {
        DataSource dataSource = SetUpTest.inMemory();
        try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
            context.registerBean(DataSource.class, () -> dataSource);
            context.registerBean(JdbcTransactionManager.class, () -> new JdbcTransactionManager(dataSource));
            context.register(Locking.class);
            context.refresh();

            Requests.held(context.getBean(LockProvider.class), "job");
            assertThat(TestDatabase.eventually(
                            () -> context.getBean(Fence.class).raise("job", 1)))
                    .isPresent();
            assertThat(new JdbcTemplate(dataSource).queryForList("SELECT token FROM job_locks"))
                    .hasSize(1);
        }
    }
}
