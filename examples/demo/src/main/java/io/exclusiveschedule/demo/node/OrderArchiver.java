package io.exclusiveschedule.demo.node;

import io.exclusiveschedule.spring.ExclusiveSchedule;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

@Component
class OrderArchiver {
    private static final Logger log = LoggerFactory.getLogger(OrderArchiver.class);

    @Scheduled(cron = "0 0 2 * * *", zone = "UTC")
    @ExclusiveSchedule(name = "archive-orders")
    public void archiveOrders() {
        log.info("Archiving on this node, and on no other");
    }
}
