package io.exclusiveschedule.spring.internal.operate;

import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.Feature;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.Response;

/**
 * Refuses an action that has no content type, as MVC and WebFlux do. Jersey lets it through, and another site can have
 * an operator's browser send it.
 *
 * <p>Jersey finds this as a service, so it is there on every version of Boot and on a management port of its own.
 */
public final class JerseyContentType implements Feature {
    /** The name of the selector of {@link ExclusiveSchedulesEndpoint#act}, which no other route has. */
    private static final String ACTION = "actionInPath";

    @Override
    public boolean configure(FeatureContext context) {
        context.register(new Filter());
        return true;
    }

    private static final class Filter implements ContainerRequestFilter {
        @Override
        public void filter(ContainerRequestContext request) {
            if (request.getMethod().equals("POST")
                    && request.getUriInfo().getPathParameters().containsKey(ACTION)
                    && request.getMediaType() == null) {
                request.abortWith(
                        Response.status(Response.Status.UNSUPPORTED_MEDIA_TYPE).build());
            }
        }
    }
}
