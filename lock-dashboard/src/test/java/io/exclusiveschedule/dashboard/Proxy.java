package io.exclusiveschedule.dashboard;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;

/** A reverse proxy that puts an application under a prefix, and can be slow or give no answer. */
final class Proxy implements AutoCloseable {
    private static final String PREFIX = "/ops/tools";
    private static final List<String> PASSED_ON =
            List.of("Accept", "Content-Type", "Cookie", "X-CSRF-TOKEN", "X-Requested-With");

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;
    private final String application;
    private volatile Predicate<String> dropped = method -> false;
    private volatile Duration delay = Duration.ZERO;

    Proxy(String application) throws IOException {
        this.application = application;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext(PREFIX, this::pass);
        server.setExecutor(threads);
        server.start();
    }

    String address() {
        return "http://" + host() + PREFIX;
    }

    void dropEverything() {
        dropped = method -> true;
    }

    void dropWrites() {
        dropped = "POST"::equals;
    }

    void answerAfter(Duration delay) {
        this.delay = delay;
    }

    void heal() {
        dropped = method -> false;
        delay = Duration.ZERO;
    }

    private String host() {
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    private void pass(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (dropped.test(exchange.getRequestMethod())) {
                return;
            }
            HttpResponse<byte[]> answer = http.send(forwarded(exchange), HttpResponse.BodyHandlers.ofByteArray());
            Thread.sleep(delay.toMillis());
            answer.headers().map().forEach(exchange.getResponseHeaders()::put);
            exchange.getResponseHeaders().remove("Transfer-Encoding");
            exchange.sendResponseHeaders(answer.statusCode(), answer.body().length == 0 ? -1 : answer.body().length);
            exchange.getResponseBody().write(answer.body());
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    private HttpRequest forwarded(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().toString().substring(PREFIX.length());
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(application + path))
                .method(
                        exchange.getRequestMethod(),
                        HttpRequest.BodyPublishers.ofByteArray(
                                exchange.getRequestBody().readAllBytes()))
                .header("X-Forwarded-Host", host())
                .header("X-Forwarded-Prefix", PREFIX);
        for (String header : PASSED_ON) {
            exchange.getRequestHeaders()
                    .getOrDefault(header, List.of())
                    .forEach(value -> request.header(header, value));
        }
        return request.build();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
