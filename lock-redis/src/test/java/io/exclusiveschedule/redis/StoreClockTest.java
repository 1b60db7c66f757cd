package io.exclusiveschedule.redis;

import static io.exclusiveschedule.redis.testing.Requests.PATIENCE;
import static io.exclusiveschedule.redis.testing.Requests.PATIENT;
import static io.exclusiveschedule.redis.testing.Requests.hold;
import static io.exclusiveschedule.redis.testing.Requests.newJob;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.redis.internal.SpringDataClient;
import io.exclusiveschedule.redis.support.LuaScript;
import io.exclusiveschedule.redis.support.RedisRecordStore;
import io.exclusiveschedule.redis.testing.Client;
import io.exclusiveschedule.redis.testing.Target;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoreClockTest {

    @Test
    void aClockThatHasJumpedAheadCostsOneMoreTripAndNoRun() {
        List<LuaScript> sent = new ArrayList<>();
        try (SpringDataClient client = new SpringDataClient(Client.LETTUCE.shared(Target.single()), PATIENCE)) {
            RedisRecordStore store = new RedisRecordStore(
                    (script, keys, arguments, deadline) -> {
                        sent.add(script);
                        String longAgo = "1000";
                        return script == LuaScript.READ
                                ? List.of(longAgo)
                                : client.run(script, keys, arguments, deadline);
                    },
                    PATIENT);
            store.read(List.of());

            hold(store, newJob());
            hold(store, newJob());
        }

        assertThat(sent).containsExactly(LuaScript.READ, LuaScript.CLAIM, LuaScript.CLAIM, LuaScript.CLAIM);
    }
}
