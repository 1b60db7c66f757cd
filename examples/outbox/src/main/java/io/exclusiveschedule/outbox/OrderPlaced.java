package io.exclusiveschedule.outbox;

import java.util.UUID;

/** The event. Its id stays the same however often it is sent. */
record OrderPlaced(UUID id, UUID orderId) {}
