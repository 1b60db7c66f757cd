package io.exclusiveschedule.redis.testing;

import static io.exclusiveschedule.redis.testing.Requests.recordKey;

import io.exclusiveschedule.test.LockProviderContract;

/** The contract, unchanged, on the shared server or the shared Cluster. */
public abstract class RedisContract extends LockProviderContract {

    protected final Target target;

    protected RedisContract(Target.Topology topology) {
        target = topology == Target.Topology.CLUSTER ? Target.cluster() : Target.single();
    }

    @Override
    protected final void deleteRecord(String name) {
        target.command("DEL", recordKey(name));
    }
}
