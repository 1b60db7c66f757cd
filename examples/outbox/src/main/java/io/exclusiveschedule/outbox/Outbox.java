package io.exclusiveschedule.outbox;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** The events that have not been acknowledged yet. */
@Component
class Outbox implements MeterBinder {

    private final JdbcClient jdbc;

    Outbox(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    @Transactional(propagation = Propagation.MANDATORY)
    void add(OrderPlaced event) {
        jdbc.sql("INSERT INTO outbox (id, order_id) VALUES (:id, :orderId)")
                .paramSource(event)
                .update();
    }

    // No cursor is kept: an event with a lower seq may commit after one with a higher.
    List<OrderPlaced> oldest(int limit) {
        return jdbc.sql("SELECT id, order_id FROM outbox ORDER BY seq LIMIT ?")
                .param(limit)
                .query(OrderPlaced.class)
                .list();
    }

    /** In a transaction, because that is what the fence checks. */
    @Transactional
    void acknowledge(List<UUID> ids) {
        jdbc.sql("DELETE FROM outbox WHERE id IN (:ids)").param("ids", ids).update();
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        TimeGauge.builder("outbox.backlog.age", this::backlogAgeSeconds, TimeUnit.SECONDS)
                .description("How long the next event has waited, on the database's clock")
                .register(registry);
    }

    private double backlogAgeSeconds() {
        return jdbc.sql(
                        "SELECT EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) - EXTRACT(EPOCH FROM created_at) FROM outbox ORDER BY seq LIMIT 1")
                .query(Double.class)
                .optional()
                .orElse(0.0);
    }
}
