package io.exclusiveschedule.redis.registry;

import static io.exclusiveschedule.redis.testing.Requests.PATIENT;
import static io.exclusiveschedule.redis.testing.Requests.recordKey;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.redis.testing.Client;
import io.exclusiveschedule.redis.testing.Target;
import io.exclusiveschedule.test.LockProviderContract;
import org.junit.jupiter.api.Nested;

class RegistryContractTest {

    abstract static class Contract extends LockProviderContract {

        private final Client client;
        private final Target target;

        Contract(Client client, Target target) {
            this.client = client;
            this.target = target;
        }

        @Override
        protected LockProvider newProvider() {
            return new RedisRegistryLockProvider(client.shared(target), "locks", PATIENT);
        }

        @Override
        protected void deleteRecord(String name) {
            target.command("DEL", recordKey(name));
        }
    }

    @Nested
    class LettuceOnSingle extends Contract {
        LettuceOnSingle() {
            super(Client.LETTUCE, Target.single());
        }
    }

    @Nested
    class LettuceOnCluster extends Contract {
        LettuceOnCluster() {
            super(Client.LETTUCE, Target.cluster());
        }
    }

    @Nested
    class JedisOnSingle extends Contract {
        JedisOnSingle() {
            super(Client.JEDIS, Target.single());
        }
    }

    @Nested
    class JedisOnCluster extends Contract {
        JedisOnCluster() {
            super(Client.JEDIS, Target.cluster());
        }
    }
}
