package io.exclusiveschedule.mongo;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.test.LockProviderContract;

class MongoContractTest extends LockProviderContract {

    @Override
    protected LockProvider newProvider() {
        return Shared.provider(Shared.DATABASE);
    }

    @Override
    protected void deleteRecord(String name) {
        Shared.DATABASE.getCollection("exclusive_lock").deleteOne(Bsons.withId(name));
    }
}
