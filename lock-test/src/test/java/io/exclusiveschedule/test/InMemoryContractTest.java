package io.exclusiveschedule.test;

import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockProvider;

class InMemoryContractTest extends LockProviderContract {

    private final InMemoryLockProvider store = new InMemoryLockProvider();

    @Override
    protected LockProvider newProvider() {
        return store;
    }

    @Override
    protected void deleteRecord(String name) {
        store.delete(name);
    }
}
