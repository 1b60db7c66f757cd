package io.exclusiveschedule.outbox;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.web.client.RestClient;

/** Passes events on, at least once each, from one node at a time. */
@Component
@ConditionalOnBooleanProperty(name = "outbox.relay", matchIfMissing = true)
class Relay {

    private static final Duration SEND_LIMIT = Duration.ofSeconds(10);

    private final Outbox outbox;
    private final int batchSize;
    private final RestClient consumer;

    Relay(
            Outbox outbox,
            @Value("${outbox.batch-size}") int batchSize,
            @Value("${outbox.consumer-url}") URI consumerUrl) {
        if (batchSize < 1 || batchSize > 10_000) {
            throw new IllegalArgumentException("outbox.batch-size is " + batchSize + ": use 1 to 10000");
        }
        this.outbox = outbox;
        this.batchSize = batchSize;
        // Renewal would keep the lock for a send that hangs for ever.
        JdkClientHttpRequestFactory requests = new JdkClientHttpRequestFactory(HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(SEND_LIMIT)
                .build());
        requests.setReadTimeout(SEND_LIMIT);
        this.consumer = RestClient.builder()
                .requestFactory(requests)
                .baseUrl(consumerUrl)
                .build();
    }

    @Scheduled(fixedDelayString = "${outbox.poll-delay}")
    @ExclusiveSchedule(name = "outbox-relay", fenced = true)
    void relay() {
        List<UUID> sent = new ArrayList<>();
        try {
            for (OrderPlaced event : outbox.oldest(batchSize)) {
                if (!Lease.current().isHeld()) {
                    break;
                }
                consumer.post().body(event).retrieve().toBodilessEntity();
                sent.add(event.id());
            }
        } finally {
            if (!sent.isEmpty()) {
                outbox.acknowledge(sent);
            }
        }
    }
}
