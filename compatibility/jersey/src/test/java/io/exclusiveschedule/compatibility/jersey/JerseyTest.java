package io.exclusiveschedule.compatibility.jersey;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.ExclusiveScheduler;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.glassfish.jersey.server.ResourceConfig;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** A browser sends some requests for another site without asking first. None of those may steer a job. */
public class JerseyTest {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    @EnableAutoConfiguration
    static class Application {
        @Bean
        static ResourceConfig resources() {
            return new ResourceConfig(Orders.class);
        }
    }

    static class Jobs {
        @ExclusiveSchedule(name = "billing")
        public void bill() {}
    }

    @Path("orders")
    public static class Orders {
        @POST
        public String place() {
            return "placed";
        }
    }

    @ParameterizedTest
    @CsvSource({"server.port=0, local.server.port", "management.server.port=0, local.management.port"})
    void anActionNeedsTheContentTypeOfJson(String setting, String port) throws Exception {
        try (ConfigurableApplicationContext node = new SpringApplicationBuilder(Application.class, Jobs.class)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        setting,
                        setting.startsWith("management") ? "management.server.address=127.0.0.1" : setting,
                        "exclusive-schedule.backend=memory",
                        "management.endpoints.web.exposure.include=exclusiveschedules",
                        "management.endpoint.exclusiveschedules.access=unrestricted")
                .run()) {
            String pause = url(node, port, "/actuator/exclusiveschedules/pause?job=billing");
            var billing = node.getBean(ExclusiveScheduler.class).job("billing");

            assertThat(post(pause, "")).isEqualTo(415);
            assertThat(post(pause, "{}")).isEqualTo(415);
            for (String form : new String[] {"", "text/plain", "application/x-www-form-urlencoded"}) {
                assertThat(post(pause, "", "Content-Type", form)).as(form).isBetween(400, 415);
            }
            assertThat(billing.status().isPaused()).isFalse();

            assertThat(post(pause, "", "Content-Type", "application/json")).isEqualTo(200);
            assertThat(billing.status().isPaused()).isTrue();
            assertThat(post(url(node, "local.server.port", "/orders"), ""))
                    .as("the application's own resources")
                    .isEqualTo(200);
        }
    }

    private static String url(ConfigurableApplicationContext node, String port, String path) {
        return "http://127.0.0.1:" + node.getEnvironment().getProperty(port) + path;
    }

    private static int post(String url, String body, String... headers) throws Exception {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url)).POST(HttpRequest.BodyPublishers.ofString(body));
        return HTTP.send(
                        (headers.length == 0 ? request : request.headers(headers)).build(),
                        HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }
}
