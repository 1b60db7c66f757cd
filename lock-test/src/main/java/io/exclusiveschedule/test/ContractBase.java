package io.exclusiveschedule.test;

import io.exclusiveschedule.LockProvider;
import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** What a backend supplies. The suite's parts extend one another only so that a backend extends one class. */
abstract class ContractBase {

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @SuppressWarnings("NullAway.Init")
    ContractSupport cluster;

    @SuppressWarnings("NullAway.Init")
    Reference reference;

    /** Another node on the same store. Closed afterwards if it can be. */
    protected abstract LockProvider newProvider();

    /** Removes a name's record behind the providers' backs. */
    protected abstract void deleteRecord(String name);

    @BeforeEach
    public final void startTwoNodes() {
        cluster = new ContractSupport(newNode(), newNode());
        reference = new Reference(cluster);
    }

    @AfterEach
    public final void closeNodes() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    final LockProvider newNode() {
        LockProvider provider = newProvider();
        if (provider instanceof AutoCloseable closeable) {
            closeAfterwards(closeable);
        }
        return provider;
    }

    final void closeAfterwards(AutoCloseable resource) {
        opened.push(resource);
    }
}
