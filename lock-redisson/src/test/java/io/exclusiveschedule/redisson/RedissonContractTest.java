package io.exclusiveschedule.redisson;

import static io.exclusiveschedule.redis.testing.Requests.PATIENT;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.redis.testing.RedisContract;
import io.exclusiveschedule.redis.testing.Target;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

@ParameterizedClass
@CsvSource({"SINGLE", "CLUSTER"})
class RedissonContractTest extends RedisContract {

    RedissonContractTest(Target.Topology topology) {
        super(topology);
    }

    @Override
    protected LockProvider newProvider() {
        return new RedissonLockProvider(Clients.shared(target), PATIENT);
    }
}
