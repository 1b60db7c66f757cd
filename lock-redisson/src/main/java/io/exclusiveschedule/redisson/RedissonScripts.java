package io.exclusiveschedule.redisson;

import io.exclusiveschedule.redis.support.Deadline;
import io.exclusiveschedule.redis.support.LuaScript;
import io.exclusiveschedule.redis.support.ScriptRunner;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import org.redisson.api.RScript;
import org.redisson.api.RedissonClient;
import org.redisson.api.options.OptionalOptions;
import org.redisson.client.codec.StringCodec;

/** Runs scripts as plain text whatever the client's codec. The client's name mapper applies to their keys. */
final class RedissonScripts implements ScriptRunner {

    private final RScript scripts;

    RedissonScripts(RedissonClient redisson, Duration timeLimit) {
        // Redisson would otherwise send a script again after its caller has given up and undone it.
        scripts = redisson.getScript(OptionalOptions.defaults()
                .codec(StringCodec.INSTANCE)
                .timeout(timeLimit)
                .retryAttempts(0));
    }

    @Override
    public List<String> run(LuaScript script, List<String> keys, List<String> arguments, Deadline deadline) {
        return deadline.await(send(script.source(), keys, arguments.toArray()));
    }

    // Redisson sends the digest where it can. VALUE is the one return type for lists that versions 3 and 4 share.
    <T> Future<T> send(String source, List<String> keys, Object... arguments) {
        return scripts.evalAsync(
                RScript.Mode.READ_WRITE, source, RScript.ReturnType.VALUE, List.<Object>copyOf(keys), arguments);
    }

    @Override
    public String toString() {
        return "Redis through Redisson";
    }
}
