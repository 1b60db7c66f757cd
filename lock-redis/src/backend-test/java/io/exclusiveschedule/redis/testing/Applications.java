package io.exclusiveschedule.redis.testing;

import io.exclusiveschedule.test.server.RedisServer;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Boot applications that find their auto-configurations on the class path, as real ones do. */
public final class Applications {

    private Applications() {}

    @EnableAutoConfiguration
    static class Application {}

    /** The application's own classes come ahead of the auto-configurations. */
    public static ApplicationContextRunner withoutAStore(Class<?>... own) {
        return new ApplicationContextRunner().withUserConfiguration(own).withUserConfiguration(Application.class);
    }

    public static ApplicationContextRunner onSharedRedis(Class<?>... own) {
        return withoutAStore(own)
                .withPropertyValues(
                        "spring.data.redis.host=" + RedisServer.shared().host(),
                        "spring.data.redis.port=" + RedisServer.shared().port(),
                        "exclusive-schedule.redis.time-limit=60s");
    }
}
