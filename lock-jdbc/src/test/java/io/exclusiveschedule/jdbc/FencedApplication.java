package io.exclusiveschedule.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.test.server.SqlServer.Kind;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** One node's database access, through JDBC or JPA, with a fence on it. */
final class FencedApplication implements AutoCloseable {

    private static final AtomicLong IDS = new AtomicLong();

    final TestDatabase database;
    final JdbcTemplate jdbc;
    final AbstractPlatformTransactionManager manager;
    final JdbcFence fence;
    private LocalContainerEntityManagerFactoryBean factory;
    private EntityManager entities;

    @Entity(name = "invoice")
    static class Invoice {
        @Id
        long id;
    }

    FencedApplication(Kind kind, boolean jpa) {
        database = new TestDatabase(kind);
        DataSource pool = database.pool();
        jdbc = new JdbcTemplate(pool);
        jdbc.execute("CREATE TABLE IF NOT EXISTS invoice (id BIGINT PRIMARY KEY)");
        if (jpa) {
            factory = entityManagerFactory(pool);
            entities = SharedEntityManagerCreator.createSharedEntityManager(factory.getObject());
            manager = new JpaTransactionManager(factory.getObject());
        } else {
            manager = new JdbcTransactionManager(pool);
        }
        fence = fenceOn(manager).build();
        assertThat(fence.checkSetUp()).isEmpty();
    }

    static JdbcFence.Builder fenceOn(PlatformTransactionManager manager) {
        return JdbcFence.builder(manager)
                .initializeSchema(SchemaInitialization.ALWAYS)
                .timeLimit(TestDatabase.AMPLE_LIMIT);
    }

    static LocalContainerEntityManagerFactoryBean entityManagerFactory(DataSource dataSource) {
        LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
        factory.setDataSource(dataSource);
        factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        factory.setManagedTypes(PersistenceManagedTypes.of(Invoice.class.getName()));
        factory.afterPropertiesSet();
        return factory;
    }

    static String newName() {
        return "job-" + IDS.incrementAndGet();
    }

    static long newId() {
        return IDS.incrementAndGet();
    }

    TransactionTemplate transactions(Consumer<TransactionTemplate> settings) {
        TransactionTemplate template = new TransactionTemplate(manager);
        settings.accept(template);
        return template;
    }

    void inTransaction(Runnable work) {
        new TransactionTemplate(manager).executeWithoutResult(transaction -> work.run());
    }

    /** With JPA nothing is sent before the commit, as in most applications. */
    void write(long id) {
        if (entities == null) {
            jdbc.update("INSERT INTO invoice VALUES (?)", id);
        } else {
            Invoice invoice = new Invoice();
            invoice.id = id;
            entities.persist(invoice);
        }
    }

    boolean has(long id) {
        return !jdbc.queryForList("SELECT id FROM invoice WHERE id = ?", id).isEmpty();
    }

    /** Starts a fenced run as the runner does. */
    Fence.Scope start(String name, long token, Runnable superseded) {
        fence.checkCaller(name);
        assertThat(fence.raise(name, token)).isPresent();
        return fence.guard(name, token, superseded);
    }

    @Override
    public void close() {
        if (factory != null) {
            factory.destroy();
        }
        database.close();
    }
}
