package io.exclusiveschedule.internal.schedule;

import io.exclusiveschedule.internal.lease.Leases;
import java.util.concurrent.Executor;

/**
 * What all dispatchers of one store share on one node.
 *
 * @param wakeUps for deciding, which never blocks
 * @param notes for writing to the store in the background
 */
record Shared(Leases leases, StorePoller poller, OutageGate gate, Executor wakeUps, Executor notes) {}
