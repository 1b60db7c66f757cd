package io.exclusiveschedule.outbox;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** The consumer: an event's id commits with its effect, so a second delivery has none. */
@RestController
class Shipping {

    private static final Logger log = LoggerFactory.getLogger(Shipping.class);

    private final JdbcClient jdbc;
    private final TransactionTemplate transactions;

    Shipping(JdbcClient jdbc, TransactionTemplate transactions) {
        this.jdbc = jdbc;
        this.transactions = transactions;
    }

    @PostMapping("/events")
    void receive(@RequestBody OrderPlaced event) {
        try {
            transactions.executeWithoutResult(transaction -> {
                jdbc.sql("INSERT INTO seen_event (id) VALUES (?)")
                        .param(event.id())
                        .update();
                jdbc.sql("INSERT INTO shipment (order_id) VALUES (?)")
                        .param(event.orderId())
                        .update();
            });
            log.info("Shipped order {}", event.orderId());
        } catch (DuplicateKeyException e) {
            log.info("Dropped a duplicate of event {}", event.id());
        }
    }
}
