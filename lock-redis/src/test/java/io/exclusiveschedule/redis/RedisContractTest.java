package io.exclusiveschedule.redis;

import static io.exclusiveschedule.redis.testing.Requests.PATIENT;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.redis.testing.Client;
import io.exclusiveschedule.redis.testing.RedisContract;
import io.exclusiveschedule.redis.testing.Target;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

@ParameterizedClass
@CsvSource({"SINGLE,LETTUCE", "SINGLE,JEDIS", "CLUSTER,LETTUCE", "CLUSTER,JEDIS"})
class RedisContractTest extends RedisContract {

    private final Client client;

    RedisContractTest(Target.Topology topology, Client client) {
        super(topology);
        this.client = client;
    }

    @Override
    protected LockProvider newProvider() {
        return new RedisLockProvider(client.shared(target), PATIENT);
    }
}
