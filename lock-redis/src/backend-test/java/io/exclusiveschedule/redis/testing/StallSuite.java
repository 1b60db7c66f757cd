package io.exclusiveschedule.redis.testing;

import static io.exclusiveschedule.redis.testing.Requests.PATIENCE;
import static io.exclusiveschedule.redis.testing.Requests.PATIENT;
import static io.exclusiveschedule.redis.testing.Requests.acquire;
import static io.exclusiveschedule.redis.testing.Requests.job;
import static io.exclusiveschedule.redis.testing.Requests.newJob;
import static io.exclusiveschedule.redis.testing.Requests.recordKey;
import static io.exclusiveschedule.redis.testing.Requests.release;
import static io.exclusiveschedule.redis.testing.Requests.request;
import static io.exclusiveschedule.redis.testing.Requests.token;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.test.server.FaultyLink;
import io.exclusiveschedule.test.server.RedisSentinel;
import io.exclusiveschedule.test.server.RedisServer;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Connections that go silent. The clients' own timeouts are a minute, so only the provider can end a wait. */
abstract class StallSuite<P extends LockProvider> extends HistorySuite<P> {

    private static final Duration PROMISED = Duration.ofSeconds(20);
    private static final int CALLERS = 20;

    @Test
    void promise7_whenConnectionsGoSilentWhileNewOnesWorkLeasesAreKeptAndJobsResume() {
        FaultyLink link = link();
        P provider = connect(Target.of(link), HASTY);
        LockRequest ending = onceHeld(provider, job);
        LockRequest lasting = onceHeld(provider, newJob());

        link.strandConnections();
        assertThat(soon(() -> release(provider, ending, Outcome.SUCCEEDED))).isTrue();
        onceHeld(provider, job);

        link.strandConnections();
        await().atMost(PROMISED)
                .ignoreExceptions()
                .until(() -> provider.renew(List.of(lasting)).equals(List.of(Renewal.RENEWED)));
    }

    @Test
    void promise7_whenSentinelReplacesAFrozenMasterJobsResumeOnTheNewOneAndStayThere() {
        RedisSentinel sentinel = closer.add(RedisSentinel.start());
        RedisServer frozen = sentinel.master();
        P provider = connect(Target.of(sentinel), HASTY);
        onceHeld(provider, newJob());

        frozen.freeze();
        LockSpec tooLate = newJob();
        // The second call tries to connect anew, and is led to the frozen master too.
        assertThatThrownBy(() -> acquire(provider, request(tooLate))).isInstanceOf(LockStoreException.class);
        assertThatThrownBy(() -> acquire(provider, request(tooLate))).isInstanceOf(LockStoreException.class);
        sentinel.promoteReplica();

        LockRequest resumed = request(job);
        token(soon(() -> acquire(provider, resumed)));
        frozen.thaw();
        LockRequest afterwards = onceHeld(provider, newJob());

        assertThat(sentinel.master().command("EXISTS", recordKey(job.name()), recordKey(afterwards.name())))
                .isEqualTo("2");
        assertThat(frozen.command("EXISTS", recordKey(tooLate.name()))).isEqualTo("0");
    }

    @Test
    void promise7_onAClusterTooCallsMoveToNewConnections() {
        RedisServer master = Target.sharedCluster().nodes().stream()
                .filter(node -> catchThrowable(() -> node.command("EXISTS", recordKey(job.name()))) == null)
                .findFirst()
                .orElseThrow();
        P provider = connect(Target.cluster(), HASTY);
        LockRequest lease = onceHeld(provider, job);
        long newestBefore = Long.parseLong(master.command("CLIENT", "ID"));

        master.freeze();
        try {
            // A client that has only just been opened is given a second.
            await().atMost(PATIENCE)
                    .during(Duration.ofSeconds(1))
                    .until(() -> catchThrowable(() -> provider.read(List.of())) instanceof LockStoreException);
        } finally {
            master.thaw();
        }

        await().atMost(PROMISED)
                .ignoreExceptions()
                .until(() -> provider.renew(List.of(lease)).equals(List.of(Renewal.RENEWED)));
        assertThat(master.command("CLIENT", "LIST").lines())
                .anyMatch(client ->
                        client.contains("cmd=eval") && Long.parseLong(client.split("[= ]", -1)[1]) > newestBefore);
    }

    @Test
    void promise7_aFrozenServerCostsABoundedAmountAndGrantsNothingLate() throws Exception {
        RedisServer server = closer.add(RedisServer.start());
        P provider = connect(Target.of(server), PATIENT.withTimeLimit(Duration.ofMillis(100)));
        onceHeld(provider, newJob());
        Set<Thread> threadsBefore = Thread.getAllStackTraces().keySet();
        server.command("CONFIG", "RESETSTAT");
        ExecutorService callers = Executors.newFixedThreadPool(CALLERS);
        closer.add(callers::shutdownNow);

        server.freeze();
        Callable<Throwable> call = () -> catchThrowable(() -> acquire(provider, request(job)));
        for (Future<Throwable> failure : callers.invokeAll(Collections.nCopies(20 * CALLERS, call))) {
            assertThat(failure.get()).isInstanceOf(LockStoreException.class);
        }
        long newThreads = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !threadsBefore.contains(thread))
                .count();
        server.thaw();
        onceHeld(provider, newJob());

        assertThat(newThreads - CALLERS).as("threads").isLessThan(25);
        assertThat(count(server, "stats", "total_connections_received:"))
                .as("connections")
                .isLessThan(3 * CALLERS);
        assertThat(count(server, "commandstats", "cmdstat_evalsha:calls="))
                .as("scripts that were waiting")
                .isLessThan(5 * CALLERS);
        assertThat(server.command("EXISTS", recordKey(job.name())))
                .as("granted late")
                .isEqualTo("0");
    }

    @Test
    void promise7_aServerThatIsSilentAtStartUpIsNoSetUpProblem() {
        FaultyLink link = link();
        P provider = connect(Target.of(link), HASTY);
        link.goSilent();

        assertThat(provider.checkSetUp()).isEmpty();

        link.heal();
        onceHeld(provider, job);
    }

    private LockRequest onceHeld(P provider, LockSpec spec) {
        LockRequest lease = request(spec);
        token(soon(() -> acquire(provider, lease)));
        return lease;
    }

    private static <T> T soon(Callable<T> call) {
        return within(PROMISED, call);
    }

    private static int count(RedisServer server, String section, String label) {
        return Integer.parseInt(
                server.command("INFO", section).split(label, -1)[1].split("\\D", -1)[0]);
    }
}
