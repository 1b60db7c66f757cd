package io.exclusiveschedule.spring;

import io.exclusiveschedule.spring.internal.operate.EndpointConfiguration;
import io.exclusiveschedule.spring.internal.operate.ExclusiveSchedulesEndpoint;
import java.lang.reflect.Method;
import java.security.Principal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.util.ReflectionUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The endpoint of a node that runs in simulated time, without the web server. */
record SimulatedEndpoint(TestCluster.Node node) {

    private static final JsonMapper JSON = new JsonMapper();
    private static final SecurityContext ALICE = new SecurityContext() {
        @Override
        public Principal getPrincipal() {
            return () -> "alice";
        }

        @Override
        public boolean isUserInRole(String role) {
            return true;
        }
    };

    static SimulatedEndpoint start(TestCluster.Node node) {
        node.context.register(EndpointConfiguration.class);
        return new SimulatedEndpoint(node.with("management.endpoints.web.exposure.include", "exclusiveschedules")
                .start());
    }

    /** Parameters are given as names and values in turn, here and below. */
    JsonNode read(String... parameters) {
        return call("read", parameters);
    }

    JsonNode job(String job, String... parameters) {
        return call("read", parameters, "job", job, "recent", "3").at("/jobs/0");
    }

    JsonNode keys(String job, String... parameters) {
        return call("view", parameters, "viewInPath", "keys", "job", job);
    }

    JsonNode history(String job, String outcome, String limit, String cursor) {
        return call(
                "view",
                new String[] {"outcome", outcome, "limit", limit, "cursor", cursor},
                "viewInPath",
                "history",
                "job",
                job);
    }

    JsonNode act(String action, String job, String... parameters) {
        return call("act", parameters, "actionInPath", action, "job", job);
    }

    String post(String action, String job, String... parameters) {
        return act(action, job, parameters).path("result").asString();
    }

    private JsonNode call(String operation, String[] parameters, String... more) {
        List<String> all =
                Stream.concat(Arrays.stream(parameters), Arrays.stream(more)).toList();
        Map<String, Object> values = new HashMap<>(Map.of("caller", ALICE));
        for (int i = 0; i < all.size(); i += 2) {
            values.put(all.get(i), all.get(i + 1));
        }
        Method method = Arrays.stream(ExclusiveSchedulesEndpoint.class.getMethods())
                .filter(candidate -> candidate.getName().equals(operation))
                .findFirst()
                .orElseThrow();
        Object[] arguments = Arrays.stream(method.getParameters())
                .map(parameter -> values.get(parameter.getName()))
                .toArray();
        Object response = ReflectionUtils.invokeMethod(method, node.bean(ExclusiveSchedulesEndpoint.class), arguments);
        return JSON.valueToTree(((WebEndpointResponse<?>) response).getBody());
    }
}
