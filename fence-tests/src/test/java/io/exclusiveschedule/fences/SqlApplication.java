package io.exclusiveschedule.fences;

import com.zaxxer.hikari.HikariDataSource;
import io.exclusiveschedule.jdbc.JdbcFenceAutoConfiguration;
import io.exclusiveschedule.test.server.SqlServer;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.PostPersist;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import javax.sql.DataSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;

/** A SQL database under REPEATABLE READ, where a fence is hardest to get right, through JDBC or JPA. */
@Configuration(proxyBeanMethods = false)
@ImportAutoConfiguration(JdbcFenceAutoConfiguration.class)
class SqlApplication {

    @Entity(name = "books")
    static class Row {

        static volatile Runnable afterInsert = () -> {};

        @Id
        String id = UUID.randomUUID().toString();

        String entry;

        @PostPersist
        void inserted() {
            afterInsert.run();
        }
    }

    @Bean
    HikariDataSource dataSource(@Value("${database}") SqlServer.Kind kind) {
        SqlServer server = SqlServer.shared(kind);
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(server.jdbcUrl());
        pool.setUsername(server.username());
        pool.setPassword(server.password());
        pool.setMinimumIdle(0);
        pool.setTransactionIsolation("TRANSACTION_REPEATABLE_READ");
        new JdbcTemplate(pool).execute("CREATE TABLE IF NOT EXISTS books (id VARCHAR(40), entry VARCHAR(200))");
        return pool;
    }

    @Bean
    @Profile("!jpa")
    @SuppressWarnings("serial")
    PlatformTransactionManager jdbcManager(DataSource pool, Script script) {
        return new JdbcTransactionManager(pool) {
            @Override
            protected void doCommit(DefaultTransactionStatus status) {
                super.doCommit(status);
                script.committed();
            }
        };
    }

    @Bean
    @Profile("jpa")
    LocalContainerEntityManagerFactoryBean entityManagerFactory(DataSource pool) {
        LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
        factory.setDataSource(pool);
        factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        factory.setManagedTypes(PersistenceManagedTypes.of(Row.class.getName()));
        return factory;
    }

    @Bean
    @Profile("jpa")
    @SuppressWarnings("serial")
    PlatformTransactionManager jpaManager(EntityManagerFactory factory, Script script) {
        return new JpaTransactionManager(factory) {
            @Override
            protected void doCommit(DefaultTransactionStatus status) {
                super.doCommit(status);
                script.committed();
            }
        };
    }

    @Bean
    Books books(DataSource pool, Optional<EntityManagerFactory> jpa) {
        return new SqlBooks(new JdbcTemplate(pool), jpa.map(SharedEntityManagerCreator::createSharedEntityManager));
    }

    private record SqlBooks(JdbcTemplate jdbc, Optional<EntityManager> jpa) implements Books {

        @Override
        public void add(String entry) {
            Row row = new Row();
            row.entry = entry;
            jpa.ifPresentOrElse(
                    entities -> entities.persist(row),
                    () -> jdbc.update("INSERT INTO books VALUES (?, ?)", row.id, entry));
        }

        @Override
        public List<String> entries() {
            return jdbc.queryForList("SELECT entry FROM books ORDER BY entry", String.class);
        }

        @Override
        public void clear() {
            jdbc.update("DELETE FROM books");
        }

        @Override
        public List<String> fenceNames() {
            return jdbc.query("SELECT name FROM exclusive_fence", (row, index) -> row.getString(1));
        }
    }
}
