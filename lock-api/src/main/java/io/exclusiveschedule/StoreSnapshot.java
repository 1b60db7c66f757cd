package io.exclusiveschedule;

import java.time.Instant;
import java.util.Map;

/**
 * Records, with the store's time when they were read.
 *
 * @param time the only clock that the records' times may be compared with
 * @param records the records by name
 */
public record StoreSnapshot(Instant time, Map<String, LockRecord> records) {

    public StoreSnapshot {
        records = Map.copyOf(records);
    }
}
