package io.exclusiveschedule.mongo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.jdbc.JdbcFenceAutoConfiguration;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.MongoTransactionManager;
import org.springframework.data.mongodb.core.MongoTemplate;
import org.springframework.data.mongodb.core.query.Query;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;

/** The fence through the annotation, alone and beside the JDBC fence. */
class FencedJobTest {

    @EnableTransactionManagement
    static class OnMongo {

        @Bean
        MongoTransactionManager transactionManager(MongoDatabaseFactory factory) {
            return new MongoTransactionManager(factory);
        }
    }

    static class OnSql {

        @Bean(destroyMethod = "shutdown")
        DataSource dataSource() {
            DataSource database = new EmbeddedDatabaseBuilder()
                    .setType(EmbeddedDatabaseType.H2)
                    .generateUniqueName(true)
                    .build();
            new JdbcTemplate(database).execute("CREATE TABLE charges (id INT)");
            return database;
        }

        @Bean
        @Primary
        JdbcTransactionManager sql(DataSource dataSource) {
            return new JdbcTransactionManager(dataSource);
        }
    }

    public static class MongoBilling {

        @ExclusiveSchedule(name = "billing", fenced = true)
        @Transactional("transactionManager")
        public void bill(Runnable work) {
            work.run();
        }
    }

    public static class SqlBilling {

        @ExclusiveSchedule(name = "billing", fenced = true)
        @Transactional("sql")
        public void bill(Runnable work) {
            work.run();
        }
    }

    private final ApplicationContextRunner application = Applications.on(Shared.SERVER.uri(), Shared.newName())
            .withPropertyValues("exclusive-schedule.interrupt-on-loss=false")
            .withUserConfiguration(OnMongo.class, MongoBilling.class);
    private final ApplicationContextRunner withLockJdbc = application
            .withClassLoader(getClass().getClassLoader())
            .withConfiguration(AutoConfigurations.of(JdbcFenceAutoConfiguration.class))
            .withPropertyValues("exclusive-schedule.backend=mongo");

    @Test
    void onlyTheNewerHolderCommits() {
        application.run(FencedJobTest::assertMongoIsFenced);
    }

    @Test
    void aJdbcFenceWithNothingToGuardStandsBack() {
        withLockJdbc.run(FencedJobTest::assertMongoIsFenced);
    }

    @Test
    void withBothKindsOfManagerEachIsFenced() {
        withLockJdbc.withUserConfiguration(OnSql.class, SqlBilling.class).run(context -> {
            assertMongoIsFenced(context);
            JdbcTemplate sql = new JdbcTemplate(context.getBean(DataSource.class));

            assertThatThrownBy(() -> context.getBean(SqlBilling.class).bill(() -> {
                        sql.update("INSERT INTO charges VALUES (1)");
                        takeOver(context, () -> {});
                    }))
                    .isInstanceOf(io.exclusiveschedule.jdbc.FencedOutException.class);

            assertThat(sql.queryForList("SELECT id FROM charges")).isEmpty();
        });
    }

    private static void assertMongoIsFenced(ApplicationContext context) {
        MongoTemplate mongo = context.getBean(MongoTemplate.class);
        mongo.createCollection("charges");

        assertThatThrownBy(() -> context.getBean(MongoBilling.class).bill(() -> {
                    mongo.insert(new Document("by", "stale"), "charges");
                    takeOver(context, () -> mongo.insert(new Document("by", "newer"), "charges"));
                }))
                .isInstanceOf(FencedOutException.class);

        assertThat(mongo.find(new Query(), Document.class, "charges"))
                .extracting(charge -> charge.get("by"))
                .containsExactly("newer");
    }

    private static void takeOver(ApplicationContext context, Runnable work) {
        LockProvider provider = context.getBean(LockProvider.class);
        String name = Lease.current().name();
        LockRecord.LeasePart holder =
                provider.read(List.of(name)).records().get(name).lease();
        Shared.release(provider, LockRequest.of(LockSpec.named(name), holder.owner(), holder.node()), Outcome.FORCED);
        CompletableFuture.runAsync(
                        () -> context.getBean(MongoBilling.class).bill(work), task -> new Thread(task).start())
                .join();
    }
}
