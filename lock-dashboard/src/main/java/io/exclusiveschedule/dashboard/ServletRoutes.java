package io.exclusiveschedule.dashboard;

import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletRequest;
import java.util.function.Function;
import org.springframework.boot.actuate.autoconfigure.web.ManagementContextConfiguration;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementPortType;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.web.HttpRequestHandler;
import org.springframework.web.servlet.handler.SimpleUrlHandlerMapping;

/** Serves the page with Spring MVC, in whichever context has Actuator's endpoints, and so on their port. */
@ManagementContextConfiguration(proxyBeanMethods = false)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@ConditionalOnClass(name = "org.springframework.web.servlet.DispatcherServlet")
@ConditionalOnBean(Dashboard.class)
final class ServletRoutes {

    @Bean
    static SimpleUrlHandlerMapping exclusiveScheduleDashboardMapping(
            Dashboard dashboard, ServletContext servlets, Environment environment) {
        boolean ownPort = ManagementPortType.get(environment) == ManagementPortType.DIFFERENT;
        String base = ownPort
                ? environment.getProperty("management.server.base-path", "")
                : servlets.getContextPath() + environment.getProperty("spring.mvc.servlet.path", "");
        return new SimpleUrlHandlerMapping(
                dashboard.routes(base, reply -> handler(request -> reply), handler(ServletRoutes::session)),
                Dashboard.ORDER);
    }

    private static HttpRequestHandler handler(Function<HttpServletRequest, Reply> replies) {
        return (request, response) -> {
            Reply reply = replies.apply(request).to(request.getMethod());
            response.setStatus(reply.status);
            reply.headers.forEach(response::setHeader);
            response.getOutputStream().write(reply.body);
        };
    }

    // Spring Security is optional: its class is not touched unless it has left a token.
    private static Reply session(HttpServletRequest request) {
        return request.getAttribute("org.springframework.security.web.csrf.CsrfToken") instanceof CsrfToken csrf
                ? Session.withCsrf(csrf.getHeaderName(), csrf.getToken())
                : Session.WITHOUT_CSRF;
    }
}
