package io.exclusiveschedule.redis.support;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.exclusiveschedule.LockStoreException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Chooses the client for each call: the application's, until it leaves a call unanswered.
 *
 * <p>A connection to a frozen server, or one that a firewall forgot, stays open and silent, and may later wake up on a
 * master that has been replaced. The application's connections are not ours to close. So the next call opens a copy of
 * the client, which finds the current master, and a copy that goes silent is replaced in turn. Calls return to the
 * application's client only when that is stopped, or when a copy is refused outright.
 *
 * @param <C> the client
 */
public final class ClientSwitch<C> implements AutoCloseable {

    /** The application's client, and how to copy it. {@code toString()} names the server or the client. */
    public interface Source<C> {

        /** The application's own, which is never closed here. */
        C original();

        /** Whether a copy can be made and may be used: the settings are known, and the original is not stopped. */
        boolean isCopyable();

        /** Makes a copy and connects it, waiting no longer than this for any one answer. */
        C openCopy(Duration timeout);

        /** Closes a copy's connections and ends its threads. */
        void close(C copy);
    }

    private static final Logger log = LoggerFactory.getLogger(ClientSwitch.class);
    private static final ThreadFactory THREADS = RedisThreads.named("redis-client");
    private static final Pattern DEMOTED = Pattern.compile("READONLY");
    private static final Duration SHORTEST_LIFE = Duration.ofSeconds(1);
    // A handshake may outlast the call that began it, and then serves the next.
    private static final Duration SHORTEST_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration LONGEST_OPENING = Duration.ofMinutes(2);
    private static final long WATCH_MILLIS = 200;

    private final Source<C> source;
    private final Duration timeLimit;

    /** Null while a copy is due that no call has needed yet. */
    private volatile @Nullable Route route;

    private boolean closed;

    /** Does no I/O. */
    public ClientSwitch(Source<C> source, Duration timeLimit) {
        this.source = source;
        this.timeLimit = timeLimit;
        this.route = original();
    }

    /**
     * Makes a call with the current client.
     *
     * @throws LockStoreException for any failure
     */
    public <T> T call(Deadline deadline, Function<C, T> call) {
        Route used = current();
        // A call that spent its time waiting for the connection says nothing about it.
        boolean hadFullTime = used.client.isDone();
        // A wait that ends cancels its future, and other calls share this one.
        C client = deadline.await(hadFullTime ? used.client : used.client.copy());
        try {
            return call.apply(client);
        } catch (RuntimeException e) {
            if (hadFullTime
                    && (Failures.isSilence(e) || Failures.find(DEMOTED, e).isPresent())) {
                abandon(used, e);
            }
            throw Deadline.failure(e);
        }
    }

    /** See {@link ScriptRunner#awaitConnection()}. */
    public void awaitConnection() {
        new Deadline(LONGEST_OPENING).await(current().client.copy());
    }

    /** Closes the copy, if there is one, in the background. */
    @Override
    public synchronized void close() {
        closed = true;
        route = original();
        notifyAll();
    }

    private Route original() {
        Route original = new Route(System.nanoTime() - SHORTEST_LIFE.toNanos());
        original.client.complete(source.original());
        return original;
    }

    private Route current() {
        Route known = route;
        return known != null ? known : startCopy();
    }

    private synchronized Route startCopy() {
        Route known = route;
        if (known != null) {
            return known;
        }
        Route next = source.isCopyable() ? new Route(System.nanoTime()) : original();
        route = next;
        if (!next.client.isDone()) {
            THREADS.newThread(() -> keepCopy(next)).start();
        }
        return next;
    }

    private void abandon(Route failed, RuntimeException failure) {
        if (System.nanoTime() - failed.since >= SHORTEST_LIFE.toNanos() && source.isCopyable() && leave(failed, null)) {
            log.warn(
                    "Opening new connections to {} for the locks. {}",
                    source,
                    Deadline.failure(failure).getMessage());
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private synchronized boolean leave(Route old, @Nullable Route next) {
        if (closed || route != old) {
            return false;
        }
        route = next;
        notifyAll();
        return true;
    }

    /** The whole life of one copy, on a thread of its own. */
    private void keepCopy(Route copy) {
        C client;
        try {
            client = source.openCopy(timeLimit.compareTo(SHORTEST_TIMEOUT) < 0 ? SHORTEST_TIMEOUT : timeLimit);
        } catch (RuntimeException | LinkageError e) {
            leave(copy, Failures.isSilence(e) ? null : original());
            copy.client.completeExceptionally(e);
            return;
        }
        copy.client.complete(client);
        try {
            awaitEndOf(copy);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            leave(copy, original());
            source.close(client);
        }
    }

    // The original is watched because nothing tells us when it stops, and a copy must not keep the JVM alive.
    @SuppressWarnings("ReferenceEquality")
    private synchronized void awaitEndOf(Route copy) throws InterruptedException {
        Deadline callsInFlight = null;
        while (!closed && source.isCopyable() && (callsInFlight == null || !callsInFlight.hasPassed())) {
            MILLISECONDS.timedWait(this, WATCH_MILLIS);
            if (callsInFlight == null && route != copy) {
                callsInFlight = new Deadline(timeLimit);
            }
        }
    }

    private final class Route {
        final CompletableFuture<C> client = new CompletableFuture<>();
        final long since;

        Route(long since) {
            this.since = since;
        }
    }
}
