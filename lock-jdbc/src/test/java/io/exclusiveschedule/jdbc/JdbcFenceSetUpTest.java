package io.exclusiveschedule.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.exclusiveschedule.Fence;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.DefaultJpaDialect;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.jta.JtaTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

class JdbcFenceSetUpTest {

    private final DataSource orders = SetUpTest.inMemory();
    private final JdbcTemplate jdbc = new JdbcTemplate(orders);
    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(JdbcFenceAutoConfiguration.class))
            .withPropertyValues("exclusive-schedule.backend=redis", "exclusive-schedule.jdbc.time-limit=60s");

    private ApplicationContextRunner withTwoDatabases() {
        return application
                .withBean("ordersManager", PlatformTransactionManager.class, () -> new JdbcTransactionManager(orders))
                .withBean(
                        "reportsManager",
                        PlatformTransactionManager.class,
                        () -> new JdbcTransactionManager(SetUpTest.inMemory()));
    }

    private static void assertFenced(Fence fence, PlatformTransactionManager manager) {
        String name = FencedApplication.newName();
        assertThat(fence.checkSetUp()).isEmpty();
        fence.raise(name, 2);
        try (Fence.Scope stale = fence.guard(name, 1, () -> {})) {
            assertThatThrownBy(() -> new TransactionTemplate(manager).executeWithoutResult(transaction -> {}))
                    .isInstanceOf(FencedOutException.class);
        }
    }

    private static void assertProblem(ApplicationContextRunner application, String... words) {
        application.run(context -> assertThat(context.getBean(Fence.class).checkSetUp())
                .singleElement()
                .asString()
                .contains(words));
    }

    @Test
    void promise5_bootsOwnManagerIsFencedUnderAnotherBackend() {
        application
                .withConfiguration(AutoConfigurations.of(
                        DataSourceAutoConfiguration.class, DataSourceTransactionManagerAutoConfiguration.class))
                .run(context ->
                        assertFenced(context.getBean(Fence.class), context.getBean(PlatformTransactionManager.class)));
    }

    @Test
    void nothingIsTouchedWhileNoJobIsFenced() {
        withTwoDatabases().run(context -> {
            assertThat(context).hasSingleBean(Fence.class);
            assertThat(context.getBean("ordersManager", JdbcTransactionManager.class)
                            .getTransactionExecutionListeners())
                    .isEmpty();
            assertThat(jdbc.queryForList("SHOW TABLES")).isEmpty();
        });
    }

    @Test
    void promise5_theNamedManagerAndEveryOtherOnItsDataSourceAreFenced() {
        withTwoDatabases()
                .withBean("batchManager", PlatformTransactionManager.class, () -> new JdbcTransactionManager(orders))
                .withPropertyValues("exclusive-schedule.fence.transaction-manager=ordersManager")
                .run(context -> {
                    Fence fence = context.getBean(Fence.class);
                    assertFenced(fence, context.getBean("ordersManager", PlatformTransactionManager.class));
                    assertFenced(fence, context.getBean("batchManager", PlatformTransactionManager.class));
                    assertThat(context.getBean("ordersManager", JdbcTransactionManager.class)
                                    .getTransactionExecutionListeners())
                            .hasSize(1);
                    assertThat(context.getBean("reportsManager", JdbcTransactionManager.class)
                                    .getTransactionExecutionListeners())
                            .isEmpty();
                });
    }

    @Test
    void promise5_aProxiedManagerIsFenced() {
        ProxyFactory proxy = new ProxyFactory(new JdbcTransactionManager(orders));
        proxy.setProxyTargetClass(false);
        PlatformTransactionManager manager = (PlatformTransactionManager) proxy.getProxy();

        assertFenced(FencedApplication.fenceOn(manager).build(), manager);
    }

    @Test
    void promise5_aTransactionPastItsTimeoutIsStillRolledBack() {
        JdbcTransactionManager manager = new JdbcTransactionManager(new LazyConnectionDataSourceProxy(orders));
        Fence fence = FencedApplication.fenceOn(manager).build();
        JdbcTemplate inTransaction = new JdbcTemplate(manager.getDataSource());
        jdbc.execute("CREATE TABLE invoice (id INT)");
        fence.raise("job", 2);

        try (Fence.Scope stale = fence.guard("job", 1, () -> {})) {
            assertThatThrownBy(() -> new TransactionTemplate(manager).executeWithoutResult(transaction -> {
                        inTransaction.update("INSERT INTO invoice VALUES (1)");
                        ((ConnectionHolder) TransactionSynchronizationManager.getResource(manager.getDataSource()))
                                .setTimeoutInMillis(-1);
                    }))
                    .isInstanceOf(FencedOutException.class);
        }

        assertThat(jdbc.queryForList("SELECT id FROM invoice")).isEmpty();
    }

    @Test
    void promise5_aCheckThatFailsRollsBack() {
        JdbcTransactionManager manager = new JdbcTransactionManager(orders);
        Fence fence = FencedApplication.fenceOn(manager).build();
        jdbc.execute("CREATE TABLE invoice (id INT)");
        fence.raise("job", 1);
        jdbc.execute("DROP TABLE exclusive_fence");

        try (Fence.Scope scope = fence.guard("job", 1, () -> {})) {
            assertThatThrownBy(() -> new TransactionTemplate(manager)
                            .executeWithoutResult(transaction -> jdbc.update("INSERT INTO invoice VALUES (1)")))
                    .isInstanceOf(DataAccessException.class);
        }

        assertThat(jdbc.queryForList("SELECT id FROM invoice")).isEmpty();
    }

    @Test
    void promise5_startUpFailsWithoutOneClearManager() {
        assertProblem(application, "no transaction manager");
        assertProblem(
                withTwoDatabases(), "ordersManager", "reportsManager", "exclusive-schedule.fence.transaction-manager");
        assertProblem(
                withTwoDatabases().withPropertyValues("exclusive-schedule.fence.transaction-manager=typo"),
                "\"typo\"",
                "ordersManager");
    }

    @Test
    void promise5_startUpFailsWithoutTheTable() {
        assertProblem(
                application
                        .withBean(JdbcTransactionManager.class, () -> new JdbcTransactionManager(orders))
                        .withPropertyValues("exclusive-schedule.jdbc.initialize-schema=never"),
                "exclusive_fence",
                "fence-v2-h2.sql");
    }

    @Test
    void promise5_startUpFailsWhereTheConnectionIsOutOfReach() {
        LocalContainerEntityManagerFactoryBean factory = FencedApplication.entityManagerFactory(orders);
        JpaTransactionManager withoutDialect = new JpaTransactionManager(factory.getObject());
        withoutDialect.setJpaDialect(new DefaultJpaDialect());

        assertThat(new JdbcFence(withoutDialect).checkSetUp())
                .singleElement()
                .asString()
                .contains("JpaDialect");
        assertThat(new JdbcFence(new JtaTransactionManager()).checkSetUp())
                .singleElement()
                .asString()
                .contains("JtaTransactionManager");
        assertThat(new JdbcFence(new JdbcTransactionManager(SetUpTest.tenantRouter())).checkSetUp())
                .singleElement()
                .asString()
                .contains("one fixed database");
        assertThat(JdbcFence.builder(
                                new JdbcTransactionManager(orders), new JdbcTransactionManager(SetUpTest.inMemory()))
                        .build()
                        .checkSetUp())
                .singleElement()
                .asString()
                .contains("leave it out");
        factory.destroy();
    }
}
