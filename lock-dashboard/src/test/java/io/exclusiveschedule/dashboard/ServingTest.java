package io.exclusiveschedule.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;

/** The page is where the endpoint is, for those who may use the endpoint, and nowhere else. */
@ExtendWith(OutputCaptureExtension.class)
class ServingTest {
    private static final String ENDPOINT = "/actuator/exclusiveschedules";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "management.endpoint.exclusiveschedules.access=none",
                "management.endpoints.web.exposure.exclude=exclusiveschedules"
            })
    void thereIsNoPageWithoutTheEndpoint(String setting) {
        try (ConfigurableApplicationContext shop = Shop.start(Shop.EXPOSED, setting)) {
            Client client = new Client(Shop.address(shop, "server") + ENDPOINT, "operator");

            assertThat(new String[] {"", "/ui", "/ui/main.js", "/ui/session"})
                    .allSatisfy(
                            path -> assertThat(client.get(path).statusCode()).isEqualTo(404));
        }
    }

    @Test
    void itMovesWithTheEndpointAndHasItsSecurityRules(CapturedOutput log) {
        try (ConfigurableApplicationContext shop = Shop.start(
                Shop.EXPOSED,
                Shop.WRITES_ON,
                "spring.profiles.active=jobs",
                "management.server.port=0",
                "management.server.address=127.0.0.1",
                "management.server.base-path=/ops",
                "management.endpoints.web.base-path=/",
                "management.endpoints.web.path-mapping.exclusiveschedules=jobs")) {
            String endpoint = Shop.address(shop, "management") + "/ops/jobs";
            Client operator = new Client(endpoint, "operator");
            Map<String, String> job = Map.of("job", "export");

            assertThat(log).contains("The dashboard is at /ops/jobs/ui,");
            HttpResponse<String> page = operator.get("/ui");
            assertThat(page.body()).contains("<title>Exclusive Schedule");
            assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
                    .contains("default-src 'none'", "frame-ancestors 'none'")
                    .doesNotContain("unsafe");
            assertThat(operator.get("/ui/").headers().firstValue("Location")).hasValue("../ui");
            assertThat(operator.get("/ui/missing.js").statusCode()).isEqualTo(404);
            assertThat(operator.post("/ui", job).statusCode()).isEqualTo(405);
            assertThat(operator.post("/pause", job).body()).contains("PAUSED");
            assertThat(operator.postWithoutToken("/resume", job).statusCode()).isBetween(300, 403);

            assertThat(new Client(endpoint, "viewer").post("/resume", job).statusCode())
                    .isBetween(300, 403);
            assertThat(new String[] {"/ui", "/ui/main.js", "/ui/session"})
                    .allSatisfy(path -> assertThat(
                                    new Client(endpoint, "customer").get(path).statusCode())
                            .isEqualTo(403));
            Client onMainPort = new Client(Shop.address(shop, "server"), "operator");
            assertThat(new String[] {"/jobs/ui", "/ops/jobs/ui", "/io/exclusiveschedule/dashboard/page/index.html"})
                    .allSatisfy(path ->
                            assertThat(onMainPort.get(path).statusCode()).isEqualTo(404));
        }
    }
}
