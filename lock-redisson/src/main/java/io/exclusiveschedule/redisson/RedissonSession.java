package io.exclusiveschedule.redisson;

import io.exclusiveschedule.redis.support.Deadline;
import io.exclusiveschedule.redis.support.RedisThreads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.redisson.api.RScript;
import org.redisson.api.RedissonClient;
import org.redisson.api.options.OptionalOptions;
import org.redisson.client.codec.StringCodec;

/** One client. Runs scripts as plain text whatever its codec. Its name mapper applies to their keys. */
final class RedissonSession {

    final RedissonClient client;

    private final RScript scripts;
    private volatile boolean connected;
    private @Nullable CompletableFuture<?> connecting;

    RedissonSession(RedissonClient redisson, Duration timeLimit) {
        this.client = redisson;
        // Redisson would otherwise send a script again after its caller has given up and undone it.
        this.scripts = redisson.getScript(OptionalOptions.defaults()
                .codec(StringCodec.INSTANCE)
                .timeout(timeLimit)
                .retryAttempts(0));
        this.connected = !redisson.getConfig().isLazyInitialization();
    }

    // Redisson sends the digest where it can. VALUE is the one return type for lists that versions 3 and 4 share.
    <T> Future<T> send(String source, List<String> keys, Object... arguments) {
        return scripts.evalAsync(
                RScript.Mode.READ_WRITE, source, RScript.ReturnType.VALUE, List.<Object>copyOf(keys), arguments);
    }

    /** A lazy client connects within its first call, asynchronous or not, for as long as its own settings say. */
    void awaitConnection(Deadline deadline) {
        if (!connected) {
            deadline.await(connectInBackground().copy());
            connected = true;
        }
    }

    private synchronized CompletableFuture<?> connectInBackground() {
        if (connecting == null || connecting.isCompletedExceptionally()) {
            connecting = CompletableFuture.supplyAsync(
                    () -> scripts.eval(RScript.Mode.READ_WRITE, "return 1", RScript.ReturnType.VALUE),
                    task -> RedisThreads.named("redis-client").newThread(task).start());
        }
        return connecting;
    }
}
