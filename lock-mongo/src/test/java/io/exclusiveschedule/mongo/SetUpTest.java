package io.exclusiveschedule.mongo;

import static io.exclusiveschedule.mongo.Shared.SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.spring.EnableExclusiveSchedule;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.test.server.FaultyLink;
import io.exclusiveschedule.test.server.MongoServer;
import java.util.List;
import org.bson.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.MongoTransactionManager;
import org.springframework.scheduling.annotation.EnableScheduling;

/** Which database is chosen, what is created in it, and what stops start-up. */
class SetUpTest {

    private static MongoServer standalone;
    private static MongoClient root;

    public static class Job {

        @ExclusiveSchedule(name = "set-up")
        public String run() {
            return Lease.current().name();
        }
    }

    public static class FencedJob {

        @ExclusiveSchedule(name = "fenced", fenced = true)
        public void run() {}
    }

    static class Transactions {

        @Bean
        MongoTransactionManager transactionManager(MongoDatabaseFactory factory) {
            return new MongoTransactionManager(factory);
        }
    }

    static class OwnDatabase {

        @Bean
        MongoDatabase exclusiveScheduleMongoDatabase(MongoClient client) {
            return client.getDatabase("locks");
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableScheduling
    @EnableExclusiveSchedule
    static class WithoutBoot {

        @Bean
        LockProvider lockProvider(MongoClient client) {
            return new MongoLockProvider(client.getDatabase("shop"));
        }
    }

    @BeforeAll
    static void startServerWithUsers() {
        standalone = MongoServer.startWithRoot("root", "secret");
        root = MongoClients.create(uriOf("root", "secret"));
        addUser("writer", new Document("role", "readWrite").append("db", "app"));
        addUser("reader", new Document("role", "read").append("db", "app"));
        addUserWhoMay("least", "find", "insert", "update", "remove");
        addUserWhoMay("no-insert", "find", "update", "remove");
        addUserWhoMay("no-remove", "find", "insert", "update");
    }

    @AfterAll
    static void stopServer() {
        root.close();
        standalone.close();
    }

    @Test
    void theApplicationsDatabaseGetsTheCollectionAndItsIndexAndNothingElse() {
        Applications.on(SERVER.uri(), "fresh").withBean(Job.class).run(context -> {
            MongoDatabase database = Shared.CLIENT.getDatabase("fresh");
            assertThat(database.listCollectionNames()).containsExactly("exclusive_lock");
            assertThat(database.getCollection("exclusive_lock").countDocuments())
                    .isZero();
            assertThat(database.getCollection("exclusive_lock").listIndexes())
                    .extracting(index -> index.getString("name"))
                    .containsExactly("_id_", "job_1__id_1");

            assertThat(context.getBean(Job.class).run()).isEqualTo("set-up");
        });
    }

    @Test
    void theDatabaseAndTheCollectionCanBeChosen() {
        ApplicationContextRunner application = Applications.on(SERVER.uri(), "app");

        assertPlace(
                application.withPropertyValues(
                        "exclusive-schedule.backend= Mongo ",
                        "exclusive-schedule.mongo.database=chosen",
                        "exclusive-schedule.mongo.collection=locks"),
                "chosen.locks");
        assertPlace(application.withPropertyValues("exclusive-schedule.mongo.collection="), "app.exclusive_lock");
        assertPlace(application.withUserConfiguration(OwnDatabase.class), "locks.exclusive_lock");
    }

    @Test
    void withoutSpringDataBootsPropertiesNameTheDatabase() {
        ApplicationContextRunner application = Applications.withDriverOnly(SERVER.uri());

        assertPlace(application.withPropertyValues("spring.mongodb.database=named"), "named.exclusive_lock");
        assertPlace(Applications.withDriverOnly(SERVER.uri().replace("/?", "/in-uri?")), "in-uri.exclusive_lock");
        assertRefused(application, "set exclusive-schedule.mongo.database");
    }

    @Test
    void withoutBootAProviderBeanIsEnough() {
        new ApplicationContextRunner()
                .withBean(MongoClient.class, () -> MongoClients.create(SERVER.uri()))
                .withUserConfiguration(WithoutBoot.class, Job.class)
                .run(context -> assertThat(context.getBean(Job.class).run()).isEqualTo("set-up"));
    }

    @Test
    void anotherBackendOrTheApplicationsOwnProviderWins() {
        ApplicationContextRunner application = Applications.on(SERVER.uri(), "app");

        List.of(
                        application.withPropertyValues("exclusive-schedule.backend=memory"),
                        application.withBean(InMemoryLockProvider.class, InMemoryLockProvider::new))
                .forEach(runner -> runner.run(context ->
                        assertThat(context).getBean(LockProvider.class).isInstanceOf(InMemoryLockProvider.class)));
    }

    @Test
    void besideAnotherBackendTheChoiceMustBeStated() {
        assertRefused(
                Applications.on(SERVER.uri(), "app").withClassLoader(getClass().getClassLoader()),
                "jdbc and mongo",
                "exclusive-schedule.backend");
    }

    @ParameterizedTest
    @CsvSource({
        "database, a.b",
        "database, mongodb://host/db",
        "collection, a$b",
        "collection, system.x",
        "time-limit, 5"
    })
    void aBadPropertyIsNamed(String property, String value) {
        assertRefused(
                Applications.on(SERVER.uri(), "app")
                        .withPropertyValues("exclusive-schedule.mongo." + property + "=" + value),
                "exclusive-schedule.mongo." + property + " is",
                "use ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"writer", "least"})
    void theDocumentedRightsAreEnough(String user) {
        Applications.on(uriOf(user, "secret"), "app").withBean(Job.class).run(context -> {
            assertThat(context.getBean(Job.class).run()).isEqualTo("set-up");
            assertThat(context.getBean(MongoLockProvider.class)
                            .read(List.of("set-up"))
                            .records())
                    .hasSize(1);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"reader", "no-insert", "no-remove"})
    void rightsThatCanNeverWorkStopStartUp(String user) {
        assertRefused(
                Applications.on(uriOf(user, "secret"), "app"), "denies access to app.exclusive_lock", "readWrite");
    }

    @Test
    void wrongOrMissingCredentialsStopStartUpAndAreNotShown() {
        Applications.on(uriOf("writer", "mistyped"), "app")
                .withBean(Job.class)
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasStackTraceContaining("refused the login")
                        .message()
                        .doesNotContain("mistyped"));
        assertRefused(Applications.on(standalone.uri(), "app"), "log in as a user");
    }

    @ParameterizedTest
    @ValueSource(strings = {"findAndModify", "update", "delete", "aggregate"})
    void aCommandThatTheServerDoesNotSupportStopsStartUp(String command) {
        try (FailPoint notSupported = FailPoint.always(command, 115)) {
            assertRefused(
                    Applications.on(SERVER.uri(), "app"), "refuses a command", "app.exclusive_lock", "another backend");
        }
    }

    @Test
    void historyAndTheFenceTryTheirOwnReads() {
        try (FailPoint notSupported = FailPoint.always("aggregate", 115)) {
            assertThat(Shared.provider(Shared.DATABASE)
                            .asHistory()
                            .orElseThrow()
                            .checkSetUp())
                    .singleElement()
                    .asString()
                    .contains("refuses a command", "shared.exclusive_history");
        }
        try (FailPoint notSupported = FailPoint.always("find", 115)) {
            assertRefused(
                    Applications.on(SERVER.uri(), "app").withUserConfiguration(Transactions.class, FencedJob.class),
                    "refuses a command",
                    "app.exclusive_fence");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"exclusive_lock", "exclusive_history", "exclusive_fence"})
    void aCollectionThatIgnoresCaseStopsStartUp(String collection) {
        String database = Shared.newName();
        Shared.CLIENT
                .getDatabase(database)
                .runCommand(new Document("create", collection)
                        .append("collation", Document.parse("{locale: 'en', strength: 2}")));

        assertRefused(
                Applications.on(SERVER.uri(), database)
                        .withPropertyValues("exclusive-schedule.history.enabled=true")
                        .withUserConfiguration(Transactions.class, FencedJob.class),
                database + "." + collection + " has a default collation",
                "create it without");
    }

    @ParameterizedTest
    @ValueSource(ints = {133, 10107})
    void aServerThatAnswersThatThereIsNoPrimaryDoesNot(int code) {
        try (FailPoint noPrimary = FailPoint.always("findAndModify", code)) {
            Applications.on(SERVER.uri() + "&retryWrites=false", "app")
                    .withBean(Job.class)
                    .run(context -> assertThat(context).hasNotFailed());
        }
    }

    @Test
    void aServerThatIsMerelyOutOfReachDoesNot() {
        try (FaultyLink link = FaultyLink.to(SERVER.host(), SERVER.port())) {
            link.goSilent();

            Applications.on(SERVER.uriThrough(link), "app")
                    .withPropertyValues("exclusive-schedule.mongo.time-limit=200ms")
                    .withUserConfiguration(Transactions.class, FencedJob.class)
                    .run(context -> assertThat(context).hasNotFailed());
        }
    }

    @Test
    void aFenceIsRefusedOnAStandaloneServerOrWithoutATransactionManager() {
        assertRefused(
                Applications.on(uriOf("writer", "secret"), "app")
                        .withUserConfiguration(Transactions.class, FencedJob.class),
                "FencedJob",
                "standalone server",
                "--replSet");
        assertRefused(
                Applications.on(SERVER.uri(), "app").withUserConfiguration(FencedJob.class),
                "no MongoTransactionManager");
    }

    private static void assertPlace(ApplicationContextRunner application, String place) {
        application.run(
                context -> assertThat(context.getBean(LockProvider.class)).hasToString("mongo (" + place + ")"));
    }

    private static void assertRefused(ApplicationContextRunner application, String... words) {
        application.withBean(Job.class).run(context -> {
            assertThat(context).hasFailed();
            assertThat(NestedExceptionUtils.getMostSpecificCause(context.getStartupFailure()))
                    .hasMessageContainingAll(words);
        });
    }

    private static String uriOf(String user, String password) {
        return standalone.uri().replace("://", "://" + user + ":" + password + "@") + "&authSource=admin";
    }

    private static void addUserWhoMay(String name, String... actions) {
        Document privilege = new Document("resource", new Document("db", "app").append("collection", "exclusive_lock"))
                .append("actions", List.of(actions));
        root.getDatabase("admin")
                .runCommand(new Document("createRole", name)
                        .append("privileges", List.of(privilege))
                        .append("roles", List.of()));
        addUser(name, name);
    }

    private static void addUser(String name, Object role) {
        root.getDatabase("admin")
                .runCommand(
                        new Document("createUser", name).append("pwd", "secret").append("roles", List.of(role)));
    }
}
