package io.exclusiveschedule.outbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.test.server.SqlServer;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.RestClient;

/** The shop takes orders and consumes events. The relays are other nodes of the same application. */
class OutboxTest {

    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private static ConfigurableApplicationContext shop;
    private static RestClient http;
    private static JdbcTemplate jdbc;

    private Wiretap wiretap;

    @BeforeAll
    static void openShop() {
        shop = start(onPostgres("--outbox.relay=false", "--server.port=0"));
        http = RestClient.create("http://127.0.0.1:" + shop.getEnvironment().getProperty("local.server.port"));
        jdbc = shop.getBean(JdbcTemplate.class);
    }

    @AfterAll
    static void closeShop() {
        shop.close();
    }

    @BeforeEach
    void reset() throws IOException {
        jdbc.execute("TRUNCATE orders, outbox, seen_event, shipment");
        wiretap = new Wiretap(http);
    }

    @AfterEach
    void closeWiretap() {
        wiretap.close();
    }

    @Test
    void aRelayKilledBetweenSendAndAcknowledgementCostsNoEventAndRepeatsNoEffect(@TempDir Path folder)
            throws Exception {
        List<UUID> orders = placeOrders(12);
        CompletableFuture<Process> doomed = new CompletableFuture<>();
        // In the second batch of five, with two of its events delivered.
        wiretap.afterDelivery(7, () -> doomed.join().destroyForcibly().onExit().join());
        Path log = folder.resolve("relay.log");
        Process relay = relayProcess(log);
        doomed.complete(relay);
        try {
            assertThat(relay.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
        } finally {
            relay.destroyForcibly();
        }
        assertThat(wiretap.deliveries).as(Files.readString(log)).hasSize(7);
        assertThat(backlog()).isEqualTo(7);

        relayUntilEmpty();

        assertThat(wiretap.deliveries).hasSizeGreaterThanOrEqualTo(14);
        assertThat(shipped()).containsExactlyInAnyOrderElementsOf(orders);
    }

    @Test
    void promise5_aRelayThatHasBeenSupersededCannotAcknowledge() {
        List<UUID> orders = placeOrders(3);
        // What a newer holder does first, while this one still believes in its lease.
        wiretap.afterDelivery(3, () -> jdbc.update("UPDATE exclusive_fence SET token = token + 1"));

        relayUntilEmpty();

        assertThat(wiretap.deliveries).hasSizeGreaterThanOrEqualTo(6);
        assertThat(shipped()).containsExactlyInAnyOrderElementsOf(orders);
    }

    @Test
    void aSendThatFailsIsRepeatedUntilItIsAnswered() {
        List<UUID> orders = placeOrders(3);
        wiretap.afterDelivery(2, () -> {
            throw new IllegalStateException("The reply is lost");
        });

        relayUntilEmpty();

        assertThat(wiretap.deliveries).hasSizeGreaterThanOrEqualTo(4);
        assertThat(shipped()).containsExactlyInAnyOrderElementsOf(orders);
    }

    @Test
    void anOrderThatFailsLeavesNoEvent() {
        shop.getBean(TransactionTemplate.class).executeWithoutResult(transaction -> {
            shop.getBean(Orders.class).place("kettle");
            transaction.setRollbackOnly();
        });
        assertThatThrownBy(() -> http.post().uri("/orders?item=").retrieve().toBodilessEntity())
                .isInstanceOf(HttpClientErrorException.BadRequest.class);

        assertThat(backlog()).isZero();
        assertThat(jdbc.queryForList("SELECT id FROM orders")).isEmpty();
    }

    @Test
    void theBacklogsAgeIsAMetric() {
        assertThat(backlogAge(shop)).isZero();
        placeOrders(1);
        jdbc.update("UPDATE outbox SET created_at = created_at - INTERVAL '1 hour'");
        placeOrders(1);

        assertThat(backlogAge(shop)).isBetween(3600.0, 7200.0);
    }

    @Test
    void itAlsoRunsOnAnInMemoryDatabase() {
        try (ConfigurableApplicationContext node = start(relayOptions())) {
            UUID order = node.getBean(Orders.class).place("kettle");

            await().atMost(PATIENCE)
                    .until(() -> backlogAge(node) == 0 && shipped().contains(order));
        }
    }

    private static List<UUID> placeOrders(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> http.post().uri("/orders?item=kettle").retrieve().body(UUID.class))
                .toList();
    }

    private static int backlog() {
        return jdbc.queryForObject("SELECT COUNT(*) FROM outbox", Integer.class);
    }

    private static double backlogAge(ConfigurableApplicationContext node) {
        return node.getBean(MeterRegistry.class)
                .get("outbox.backlog.age")
                .timeGauge()
                .value(TimeUnit.SECONDS);
    }

    private static List<UUID> shipped() {
        return jdbc.queryForList("SELECT order_id FROM shipment", UUID.class);
    }

    private void relayUntilEmpty() {
        try (ConfigurableApplicationContext relay = start(onPostgres(relayOptions()))) {
            await().atMost(PATIENCE).until(() -> backlog() == 0);
        }
    }

    private Process relayProcess(Path log) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                OutboxApplication.class.getName()));
        command.addAll(List.of(onPostgres(relayOptions())));
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    private String[] relayOptions() {
        return new String[] {
            "--spring.main.web-application-type=none",
            "--outbox.consumer-url=" + wiretap.url(),
            "--outbox.batch-size=5",
            "--outbox.poll-delay=50ms",
            "--exclusive-schedule.defaults.lock-at-most-for=5s"
        };
    }

    private static String[] onPostgres(String... options) {
        SqlServer server = SqlServer.shared(SqlServer.Kind.POSTGRESQL);
        return Stream.concat(
                        Stream.of(
                                "--spring.datasource.url=" + server.jdbcUrl(),
                                "--spring.datasource.username=" + server.username(),
                                "--spring.datasource.password=" + server.password()),
                        Stream.of(options))
                .toArray(String[]::new);
    }

    private static ConfigurableApplicationContext start(String... options) {
        return SpringApplication.run(OutboxApplication.class, options);
    }
}
