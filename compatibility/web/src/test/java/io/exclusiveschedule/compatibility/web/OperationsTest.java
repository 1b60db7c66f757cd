package io.exclusiveschedule.compatibility.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** The endpoint and the meters over HTTP, on two nodes that share a database. Only one of them allows writes. */
class OperationsTest {
    private static final String ODD = "a/b.c {x} 請求";
    private static final String TICK = "2020-02-29T00:00:00Z";
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private static ConfigurableApplicationContext writer;
    private static ConfigurableApplicationContext reader;

    @BeforeAll
    static void start() {
        writer = node("management.endpoint.exclusiveschedules.access=unrestricted");
        reader = node();
    }

    @AfterAll
    static void stop() {
        reader.close();
        writer.close();
    }

    @Test
    void promise2_aRetriedTickRunsOnceAndTheOtherNodeSeesIt() throws Exception {
        String run = "{\"job\": \"reports\", \"tick\": \"" + TICK + "\"}";
        assertThat(post(writer, "run", run).body()).contains("STARTED");
        await().atMost(1, MINUTES).until(() -> "SUCCEEDED".equals(field("reports", "lastRun.outcome")));
        assertThat(post(writer, "run", run).body()).contains("SKIPPED", "TICK_SERVED");

        assertThat(writer.getBean(Reports.class).runs()).hasSize(1);
        assertThat(field("reports", "lastTick.tick")).isEqualTo(TICK);
        assertThat(field("reports", "schedules[0]")).isEqualTo("cron 0 0 0 29 2 * (UTC)");
        await().atMost(1, MINUTES)
                .untilAsserted(() -> assertThat(get(writer, "prometheus").body())
                        .contains(
                                "exclusive_schedule_runs_seconds_count{exclusive_job=\"reports\",outcome=\"succeeded\"} 1",
                                "exclusive_schedule_skips_total{exclusive_job=\"reports\",reason=\"tick_served\"} 1"));
    }

    @Test
    void aBackfillCanBeCountedFirst() throws Exception {
        String range = """
                {"job": "reports", "from": "2000-01-01T00:00Z", "to": "2010-01-01T00:00Z", "preview": true}""";
        assertThat(JsonPath.<Integer>read(post(writer, "backfill", range).body(), "$.runs"))
                .isEqualTo(3);
    }

    @Test
    void theMetersThatTheAlertsNeedAreExportedBeforeAnythingHappens() throws Exception {
        assertThat(get(reader, "prometheus").body())
                .contains(
                        "exclusive_schedule_leases_lost_total{exclusive_job=\"reports\"} 0",
                        "exclusive_schedule_store_failures_total{exclusive_job=\"reports\",step=\"acquire\"} 0",
                        "exclusive_schedule_overdue_seconds{exclusive_job=\"reports\"} 0",
                        "exclusive_schedule_last_success_age_seconds{exclusive_job=\"reports\"} ");
    }

    @Test
    void aJobOfAnyNameCanBePausedResumedStoppedAndReleased() throws Exception {
        String job = "{\"job\": \"" + ODD + "\"}";
        assertThat(post(writer, "pause", job).body()).contains("PAUSED");
        assertThat(field(ODD, "paused")).isEqualTo(true);
        assertThat(post(writer, "run", job).body()).contains("SKIPPED", "PAUSED");
        assertThat(post(writer, "resume", job).body()).contains("RESUMED");

        assertThat(post(writer, "run", job).body()).contains("STARTED");
        assertThat(field(ODD, "holder"))
                .asString()
                .contains(":" + ProcessHandle.current().pid() + ":");
        assertThat(post(writer, "stop", job).body()).contains("STOP_REQUESTED");
        await().atMost(1, MINUTES).until(() -> "STOPPED".equals(field(ODD, "lastRun.outcome")));

        assertThat(post(writer, "run", job).body()).contains("STARTED");
        assertThat(post(writer, "release", job).body()).contains("RELEASED");
        assertThat(field(ODD, "lastRun.outcome")).isEqualTo("FORCED");
    }

    @Test
    void readingNeedsNoParameterAndWritingNeedsTheSetting() throws Exception {
        assertThat(JsonPath.<List<String>>read(get(reader, "exclusiveschedules").body(), "$.jobs[*].job"))
                .containsExactly(ODD, "reports");
        assertThat(post(reader, "pause", "{\"job\": \"reports\"}").statusCode()).isEqualTo(405);
        assertThat(field("reports", "paused")).isEqualTo(false);
    }

    @Test
    void anUnknownJobIsA404AndABadRequestA400() throws Exception {
        assertThat(get(reader, "exclusiveschedules?job=nope").statusCode()).isEqualTo(404);
        assertThat(post(writer, "run", "{\"job\": \"nope\"}").statusCode()).isEqualTo(404);
        assertThat(post(writer, "run", "{").statusCode()).isEqualTo(400);
        HttpResponse<String> future = post(writer, "run", "{\"job\": \"reports\", \"tick\": \"2999-01-01T00:00Z\"}");
        assertThat(future.statusCode()).isEqualTo(400);
        assertThat(JsonPath.<String>read(future.body(), "$.error")).contains("is in the future");
    }

    private static ConfigurableApplicationContext node(String... properties) {
        return new SpringApplicationBuilder(WebApplication.class, Endless.class)
                .properties(
                        "server.port=0",
                        "server.shutdown=immediate",
                        "spring.datasource.url=jdbc:h2:mem:operations",
                        "reports.cron=0 0 0 29 2 *",
                        "exclusive-schedule.shutdown-timeout=0")
                .properties(properties)
                .run();
    }

    private static Object field(String job, String path) throws Exception {
        String query = "exclusiveschedules?job=" + URLEncoder.encode(job, UTF_8);
        return JsonPath.read(get(reader, query).body(), "$.jobs[0]." + path);
    }

    private static HttpResponse<String> get(ConfigurableApplicationContext node, String path) throws Exception {
        return HTTP.send(request(node, path).build(), HttpResponse.BodyHandlers.ofString());
    }

    private static HttpResponse<String> post(ConfigurableApplicationContext node, String action, String body)
            throws Exception {
        return HTTP.send(
                request(node, "exclusiveschedules/" + action)
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private static HttpRequest.Builder request(ConfigurableApplicationContext node, String path) {
        String port = node.getEnvironment().getProperty("local.server.port");
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/actuator/" + path));
    }

    static class Endless {
        @ExclusiveSchedule(name = ODD, lockAtMostFor = "6s")
        public void run() throws InterruptedException {
            new CountDownLatch(1).await();
        }
    }
}
