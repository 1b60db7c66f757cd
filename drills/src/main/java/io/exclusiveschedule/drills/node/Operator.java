package io.exclusiveschedule.drills.node;

import io.exclusiveschedule.drills.history.Event.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.springframework.boot.actuate.endpoint.InvocationContext;
import org.springframework.boot.actuate.endpoint.OperationType;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.invoke.convert.ConversionServiceParameterValueMapper;
import org.springframework.boot.actuate.endpoint.web.EndpointMediaTypes;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.WebOperation;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpointDiscoverer;
import org.springframework.context.ApplicationContext;

/** Gives the driver's orders to this node's endpoint, as a POST would, and reports the answers. */
final class Operator {

    private static final Set<String> DONE = Set.of("PAUSED", "RESUMED", "STOP_REQUESTED", "STARTED");

    private final WebOperation post;
    private final NodeLog log;

    Operator(ApplicationContext context, NodeLog log) {
        this.log = log;
        var discoverer = new WebEndpointDiscoverer(
                context,
                new ConversionServiceParameterValueMapper(),
                EndpointMediaTypes.DEFAULT,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of());
        post = discoverer.getEndpoints().stream()
                .flatMap(endpoint -> endpoint.getOperations().stream())
                .filter(operation -> operation.getType() == OperationType.WRITE)
                .findFirst()
                .orElseThrow();
    }

    /** The order is an action and a job, such as {@code PAUSE REPORT}. */
    void give(String order) {
        String[] words = order.split(" ", 2);
        Object answer = post.invoke(new InvocationContext(
                SecurityContext.NONE, Map.of("actionInPath", words[0].toLowerCase(Locale.ROOT), "job", words[1])));
        boolean done = answer instanceof WebEndpointResponse<?> response
                && response.getBody() instanceof Map<?, ?> body
                && DONE.contains(String.valueOf(body.get("result")));
        log.write(Kind.OBEYED, order, done ? 1 : 0);
    }
}
