package io.exclusiveschedule.dashboard;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.OperationType;
import org.springframework.boot.actuate.endpoint.web.ExposableWebEndpoint;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.actuate.endpoint.web.WebEndpointsSupplier;

/**
 * The page's routes, for either web stack. Whether there are any, where, and whether the page offers writes all come
 * from the endpoint as Actuator has set it up, so no setting can make the two disagree.
 */
final class Dashboard {

    /** Just ahead of Actuator's own mapping, which would take {@code ui} for one of the endpoint's selectors. */
    static final int ORDER = -101;

    private static final Logger log = LoggerFactory.getLogger(Dashboard.class);
    private static final EndpointId ENDPOINT = EndpointId.of("exclusiveschedules");

    private final ObjectProvider<WebEndpointsSupplier> endpoints;
    private final ObjectProvider<PathMappedEndpoints> paths;

    Dashboard(ObjectProvider<WebEndpointsSupplier> endpoints, ObjectProvider<PathMappedEndpoints> paths) {
        this.endpoints = endpoints;
        this.paths = paths;
    }

    /**
     * Handlers by path: one for each fixed reply, and one for the caller's session where writes are on.
     *
     * @param base what the server puts before these paths, for the log
     */
    <H> Map<String, H> routes(String base, Function<Reply, H> fixed, H session) {
        ExposableWebEndpoint endpoint = endpoints.stream()
                .flatMap(supplier -> supplier.getEndpoints().stream())
                .filter(candidate -> candidate.getEndpointId().equals(ENDPOINT))
                .findFirst()
                .orElse(null);
        if (endpoint == null) {
            log.info(
                    "The dashboard is not served, because its endpoint is not exposed. To see it, add {} to"
                            + " management.endpoints.web.exposure.include",
                    ENDPOINT);
            return Map.of();
        }
        boolean writes =
                endpoint.getOperations().stream().anyMatch(operation -> operation.getType() == OperationType.WRITE);
        String page = paths.getObject().getPath(ENDPOINT) + "/ui";
        String address = ("/" + base + page).replaceAll("/+", "/");
        log.info("The dashboard is at {}, {}", address, writes ? "with writes on" : "read-only");

        Map<String, H> routes = new HashMap<>();
        PageFiles.read()
                .forEach((name, file) ->
                        routes.put(name.equals("index.html") ? page : page + "/" + name, fixed.apply(file)));
        // The page's addresses are all relative, so that it works behind any proxy. A closing slash would shift them.
        routes.put(page + "/", fixed.apply(Reply.redirect("../ui")));
        routes.put(page + "/session", writes ? session : fixed.apply(Session.READ_ONLY));
        return routes;
    }
}
