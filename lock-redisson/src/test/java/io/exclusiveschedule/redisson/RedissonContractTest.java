package io.exclusiveschedule.redisson;

import static io.exclusiveschedule.redis.testing.Requests.PATIENT;
import static io.exclusiveschedule.redis.testing.Requests.recordKey;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.redis.testing.Target;
import io.exclusiveschedule.test.LockProviderContract;
import org.junit.jupiter.api.Nested;

class RedissonContractTest {

    abstract static class Contract extends LockProviderContract {

        private final Target target;

        Contract(Target target) {
            this.target = target;
        }

        @Override
        protected LockProvider newProvider() {
            return new RedissonLockProvider(Clients.shared(target), PATIENT);
        }

        @Override
        protected void deleteRecord(String name) {
            target.command("DEL", recordKey(name));
        }
    }

    @Nested
    class OnSingle extends Contract {
        OnSingle() {
            super(Target.single());
        }
    }

    @Nested
    class OnCluster extends Contract {
        OnCluster() {
            super(Target.cluster());
        }
    }
}
