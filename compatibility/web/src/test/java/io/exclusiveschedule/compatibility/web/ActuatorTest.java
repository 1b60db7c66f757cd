package io.exclusiveschedule.compatibility.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.annotation.DirtiesContext;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
@DirtiesContext
class ActuatorTest {
    @Value("http://127.0.0.1:${local.server.port}/actuator/")
    String actuator;

    @Autowired
    Reports reports;

    @Test
    void springsOwnEndpointStillDescribesTheJob() throws Exception {
        await().atMost(Duration.ofMinutes(1)).until(() -> !reports.runs().isEmpty());

        HttpResponse<String> response = HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create(actuator + "scheduledtasks"))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());

        assertThat(JsonPath.<List<String>>read(response.body(), "$.cron[*].runnable.target"))
                .containsExactly(Reports.class.getName() + ".send");
        assertThat(JsonPath.<List<String>>read(response.body(), "$.cron[*].expression"))
                .containsExactly("* * * * * *");
    }
}
