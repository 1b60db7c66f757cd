package io.exclusiveschedule.dashboard;

import java.util.function.Function;
import org.springframework.boot.actuate.autoconfigure.web.ManagementContextConfiguration;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementPortType;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.security.web.server.csrf.CsrfToken;
import org.springframework.web.reactive.handler.SimpleUrlHandlerMapping;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebHandler;
import reactor.core.publisher.Mono;

/** Serves the page with WebFlux, in whichever context has Actuator's endpoints, and so on their port. */
@ManagementContextConfiguration(proxyBeanMethods = false)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
@ConditionalOnBean(Dashboard.class)
final class ReactiveRoutes {

    @Bean
    static SimpleUrlHandlerMapping exclusiveScheduleDashboardMapping(Dashboard dashboard, Environment environment) {
        boolean ownPort = ManagementPortType.get(environment) == ManagementPortType.DIFFERENT;
        String base = environment.getProperty(ownPort ? "management.server.base-path" : "spring.webflux.base-path", "");
        return new SimpleUrlHandlerMapping(
                dashboard.routes(
                        base, reply -> handler(exchange -> Mono.just(reply)), handler(ReactiveRoutes::session)),
                Dashboard.ORDER);
    }

    private static WebHandler handler(Function<ServerWebExchange, Mono<Reply>> replies) {
        return exchange -> replies.apply(exchange)
                .map(reply -> reply.to(exchange.getRequest().getMethod().name()))
                .flatMap(reply -> {
                    ServerHttpResponse response = exchange.getResponse();
                    response.setRawStatusCode(reply.status);
                    response.getHeaders().setAll(reply.headers);
                    return response.writeWith(Mono.just(response.bufferFactory().wrap(reply.body)));
                });
    }

    // Spring Security is optional: no signature here names its class, which is not touched unless it has left a token.
    private static Mono<Reply> session(ServerWebExchange exchange) {
        Mono<Object> left =
                exchange.getAttributeOrDefault("org.springframework.security.web.server.csrf.CsrfToken", Mono.empty());
        return left.map(token -> {
                    CsrfToken csrf = (CsrfToken) token;
                    return Session.withCsrf(csrf.getHeaderName(), csrf.getToken());
                })
                .defaultIfEmpty(Session.WITHOUT_CSRF);
    }
}
