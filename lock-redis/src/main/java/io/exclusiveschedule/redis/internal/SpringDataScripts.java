package io.exclusiveschedule.redis.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.redis.support.Deadline;
import io.exclusiveschedule.redis.support.LuaScript;
import io.exclusiveschedule.redis.support.RedisThreads;
import io.exclusiveschedule.redis.support.ScriptRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisScriptingCommands;
import org.springframework.data.redis.connection.ReturnType;
import org.springframework.util.ClassUtils;

/**
 * Runs scripts through any connection factory. Its calls block for as long as the application's settings say, which for
 * a pool may be for ever, so they run on threads of our own and the caller waits only until its deadline.
 */
class SpringDataScripts implements ScriptRunner, AutoCloseable {

    private static final boolean LETTUCE_PRESENT =
            ClassUtils.isPresent("io.lettuce.core.RedisClient", SpringDataScripts.class.getClassLoader());
    private static final int THREADS = 8;

    private final RedisConnectionFactory factory;
    private final ThreadPoolExecutor workers = new ThreadPoolExecutor(
            THREADS,
            THREADS,
            30,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            RedisThreads.named("schedule-redis"),
            new ThreadPoolExecutor.DiscardPolicy());

    SpringDataScripts(RedisConnectionFactory factory) {
        this.factory = factory;
        workers.allowCoreThreadTimeOut(true);
    }

    static SpringDataScripts over(RedisConnectionFactory factory) {
        return LETTUCE_PRESENT ? LettuceScripts.whereShared(factory) : new SpringDataScripts(factory);
    }

    @Override
    public List<String> run(LuaScript script, List<String> keys, List<String> arguments, Deadline deadline) {
        List<String> all = new ArrayList<>(keys);
        all.addAll(arguments);
        byte[][] values = bytes(all);
        return texts(withConnection(deadline, connection -> {
            RedisScriptingCommands commands = connection.scriptingCommands();
            try {
                return requireNonNull(commands.evalSha(script.sha1(), ReturnType.MULTI, keys.size(), values));
            } catch (RuntimeException e) {
                rethrowUnlessScriptIsUnknown(e);
                return requireNonNull(
                        commands.eval(script.source().getBytes(UTF_8), ReturnType.MULTI, keys.size(), values));
            }
        }));
    }

    @Override
    public void close() {
        workers.shutdown();
    }

    final RedisConnectionFactory factory() {
        return factory;
    }

    final <T> T withConnection(Deadline deadline, Function<RedisConnection, T> call) {
        FutureTask<T> task = new FutureTask<>(() -> {
            try (RedisConnection connection = factory.getConnection()) {
                // The wait for a connection may have outlasted the caller.
                if (deadline.hasPassed()) {
                    throw deadline.timedOut(new TimeoutException());
                }
                return call.apply(connection);
            }
        });
        if (workers.isShutdown()) {
            throw new LockStoreException("This lock provider is closed");
        }
        workers.execute(task);
        try {
            return deadline.await(task);
        } finally {
            if (task.isCancelled()) {
                workers.remove(task);
            }
        }
    }

    static void rethrowUnlessScriptIsUnknown(RuntimeException failure) {
        if (!String.valueOf(Deadline.failure(failure).getMessage()).contains("NOSCRIPT")) {
            throw failure;
        }
    }

    static byte[][] bytes(List<String> texts) {
        byte[][] bytes = new byte[texts.size()][];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = texts.get(i).getBytes(UTF_8);
        }
        return bytes;
    }

    static List<String> texts(List<?> reply) {
        List<String> texts = new ArrayList<>(reply.size());
        for (Object value : reply) {
            texts.add(new String((byte[]) value, UTF_8));
        }
        return texts;
    }
}
