package io.exclusiveschedule.redis.registry;

import static io.exclusiveschedule.redis.testing.Requests.PATIENT;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.redis.testing.Client;
import io.exclusiveschedule.redis.testing.RedisContract;
import io.exclusiveschedule.redis.testing.Target;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

@ParameterizedClass
@CsvSource({"SINGLE,LETTUCE", "SINGLE,JEDIS", "CLUSTER,LETTUCE", "CLUSTER,JEDIS"})
class RegistryContractTest extends RedisContract {

    private final Client client;

    RegistryContractTest(Target.Topology topology, Client client) {
        super(topology);
        this.client = client;
    }

    @Override
    protected LockProvider newProvider() {
        return new RedisRegistryLockProvider(client.shared(target), "locks", PATIENT);
    }
}
