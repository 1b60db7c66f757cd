package io.exclusiveschedule.dashboard;

import static org.springframework.security.config.Customizer.withDefaults;

import jakarta.servlet.http.HttpSession;
import jakarta.servlet.http.HttpSessionEvent;
import jakarta.servlet.http.HttpSessionListener;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.security.autoconfigure.actuate.web.servlet.EndpointRequest;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpMethod;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;

/** An application with the dashboard, behind the security rules that the manual gives. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration
@EnableScheduling
@EnableTransactionManagement
@Import({Shop.Security.class, Jobs.class, Pipeline.class})
class Shop {
    static final String EXPOSED = "management.endpoints.web.exposure.include=exclusiveschedules";
    static final String WRITES_ON = "management.endpoint.exclusiveschedules.access=unrestricted";
    static final String PASSWORD = "only-in-tests";

    /** Markup, and all that has a meaning in an address. */
    static final String HOSTILE = "<img src=x onerror=alert(1)>\"'&job=a+b/../%41?;";

    final AtomicBoolean storeDown = new AtomicBoolean();
    private final AtomicInteger refusals = new AtomicInteger();

    static ConfigurableApplicationContext start(String... properties) {
        return builder(properties).run();
    }

    static SpringApplicationBuilder builder(String... properties) {
        return new SpringApplicationBuilder(Shop.class)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.shutdown=immediate",
                        "spring.main.banner-mode=off",
                        "spring.task.scheduling.pool.size=4",
                        "spring.security.user.name=operator",
                        "spring.security.user.password=" + PASSWORD,
                        "exclusive-schedule.backend=jdbc",
                        "exclusive-schedule.shutdown-timeout=1s",
                        "exclusive-schedule.jdbc.initialize-schema=always")
                .properties(properties);
    }

    static String address(ConfigurableApplicationContext shop, String whichPort) {
        return "http://127.0.0.1:" + shop.getEnvironment().getRequiredProperty("local." + whichPort + ".port");
    }

    @Bean
    DataSource dataSource() {
        return new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1") {
            @Override
            public Connection getConnection() throws SQLException {
                if (storeDown.get()) {
                    throw new SQLException("Connection " + refusals.incrementAndGet() + " refused", "08001");
                }
                return super.getConnection();
            }
        };
    }

    @Bean
    PlatformTransactionManager transactionManager(DataSource dataSource) {
        return new JdbcTransactionManager(dataSource);
    }

    /** On WebFlux, Boot's own rules apply instead: a form, CSRF protection and one user. */
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static class Security implements HttpSessionListener {
        private final Set<HttpSession> sessions = ConcurrentHashMap.newKeySet();

        @Override
        public void sessionCreated(HttpSessionEvent event) {
            sessions.add(event.getSession());
        }

        @Override
        public void sessionDestroyed(HttpSessionEvent event) {
            sessions.remove(event.getSession());
        }

        void expireLogins() {
            sessions.forEach(HttpSession::invalidate);
        }

        @Bean
        UserDetailsService users() {
            User.UserBuilder user = User.builder().password("{noop}" + PASSWORD);
            var users = new InMemoryUserDetailsManager(
                    user.username("viewer").roles("VIEWER").build(),
                    user.username("operator").roles("OPERATOR").build(),
                    user.username("customer").roles("CUSTOMER").build());
            // The manager itself would have its passwords upgraded to bcrypt, which every request then pays for.
            return name -> users.loadUserByUsername(name);
        }

        @Bean
        @Profile("!spa")
        SecurityFilterChain rules(HttpSecurity http) {
            var jobs = EndpointRequest.to("exclusiveschedules");
            return http.authorizeHttpRequests(requests -> requests.requestMatchers(jobs.withHttpMethod(HttpMethod.GET))
                            .hasAnyRole("VIEWER", "OPERATOR")
                            .requestMatchers(jobs)
                            .hasRole("OPERATOR")
                            .anyRequest()
                            .authenticated())
                    .formLogin(withDefaults())
                    .httpBasic(withDefaults())
                    .build();
        }

        @Bean
        @Profile("spa")
        SecurityFilterChain rulesOfSinglePageApplication(HttpSecurity http) {
            return rules(http.csrf(csrf -> csrf.spa()));
        }
    }
}
