package io.exclusiveschedule.test;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

class MapContractTest extends LockProviderContract {

    private final ConcurrentNavigableMap<String, LockRecord> store = new ConcurrentSkipListMap<>();

    @Override
    protected LockProvider newProvider() {
        return new MapLockProvider(store);
    }

    @Override
    protected void deleteRecord(String name) {
        store.remove(name);
    }
}
