package io.exclusiveschedule.outbox;

import java.util.UUID;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** The producer: an order and its event commit together or not at all. */
@RestController
class Orders {

    private static final int LONGEST_ITEM = 200;

    private final JdbcClient jdbc;
    private final Outbox outbox;

    Orders(JdbcClient jdbc, Outbox outbox) {
        this.jdbc = jdbc;
        this.outbox = outbox;
    }

    @PostMapping("/orders")
    @Transactional
    UUID place(@RequestParam String item) {
        if (item.isBlank() || item.length() > LONGEST_ITEM) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "item needs 1 to " + LONGEST_ITEM + " characters");
        }
        UUID order = UUID.randomUUID();
        jdbc.sql("INSERT INTO orders (id, item) VALUES (?, ?)")
                .params(order, item)
                .update();
        outbox.add(new OrderPlaced(UUID.randomUUID(), order));
        return order;
    }
}
