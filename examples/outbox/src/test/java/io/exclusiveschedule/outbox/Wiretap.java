package io.exclusiveschedule.outbox;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.http.MediaType;
import org.springframework.web.client.RestClient;

/** Stands between relay and consumer, and lets a test act after a delivery and before the relay hears of it. */
final class Wiretap implements AutoCloseable {

    final List<String> deliveries = new CopyOnWriteArrayList<>();
    private final Map<Integer, Runnable> actions = new ConcurrentHashMap<>();
    private final RestClient consumer;
    private final HttpServer server;

    Wiretap(RestClient consumer) throws IOException {
        this.consumer = consumer;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::forward);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
    }

    /** If the action throws, the relay gets no reply. */
    void afterDelivery(int number, Runnable action) {
        actions.put(number, action);
    }

    private void forward(HttpExchange exchange) throws IOException {
        try (exchange) {
            String event = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
            consumer.post()
                    .uri("/events")
                    .contentType(MediaType.APPLICATION_JSON)
                    .body(event)
                    .retrieve()
                    .toBodilessEntity();
            deliveries.add(event);
            actions.getOrDefault(deliveries.size(), () -> {}).run();
            exchange.sendResponseHeaders(204, -1);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
