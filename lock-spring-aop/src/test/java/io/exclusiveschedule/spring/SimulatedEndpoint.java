package io.exclusiveschedule.spring;

import io.exclusiveschedule.spring.internal.operate.EndpointConfiguration;
import io.exclusiveschedule.spring.internal.operate.ExclusiveSchedulesEndpoint;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The endpoint of a node that runs in simulated time, without the web server. */
record SimulatedEndpoint(TestCluster.Node node) {
    private static final JsonMapper JSON = new JsonMapper();

    static SimulatedEndpoint start(TestCluster.Node node) {
        node.context.register(EndpointConfiguration.class);
        return new SimulatedEndpoint(node.with("management.endpoints.web.exposure.include", "exclusiveschedules")
                .start());
    }

    JsonNode job(String job) {
        return JSON.valueToTree(bean().read(job, null, "3", null, null).getBody())
                .at("/jobs/0");
    }

    JsonNode history(String job, String outcome, String limit, String cursor) {
        return JSON.valueToTree(
                bean().view("history", job, null, outcome, limit, cursor).getBody());
    }

    String post(String action, String job) {
return post(action, job, null);
}

String post(String action, String job, String key) {
        return String.valueOf(bean().act(action, job, null, key, null, null, SecurityContext.NONE)
                .getBody()
                .get("result"));
    }

    private ExclusiveSchedulesEndpoint bean() {
        return node.bean(ExclusiveSchedulesEndpoint.class);
    }
}
