package io.exclusiveschedule.internal.schedule;

import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.record.Ledger;
import java.time.Instant;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;

/**
 * What all dispatchers of one store share on one node.
 *
 * @param wakeUps for deciding, which never blocks
 * @param notes for writing to the store in the background
 * @param seen is shown each record that comes from the store, with the store's time
 */
record Shared(
        Leases leases,
        StorePoller poller,
        OutageGate gate,
        Executor wakeUps,
        Executor notes,
        BiConsumer<Ledger, Instant> seen) {}
