package io.exclusiveschedule.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.test.server.RedisServer;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;

/** A benchmark that did other work than it claims fails. */
class ChecksTest {

    @Test
    void aCycleThatWasRefused() {
        CycleBenchmark cycle = new CycleBenchmark();
        cycle.current = job -> {};

        assertThatThrownBy(cycle::acquireAndRelease).hasMessageContaining("a free lock was not won");
    }

    @Test
    void aRefusalThatWasGranted() {
        RefusalBenchmark refusal = new RefusalBenchmark();
        refusal.current = Runnable::run;

        assertThatThrownBy(refusal::refused).hasMessageContaining("a held lock was won");
    }

    @Test
    void aRefusalThatWasAStoreFailure() {
        try (RedisServer redis = RedisServer.start()) {
            Clients clients = new Clients(Site.at(Store.REDIS, "redis://" + redis.address(), null, null));
            Guard guard = Guard.of(Contender.OURS, clients);
            redis.command("CONFIG", "SET", "maxmemory", "1");

            guard.attempt(() -> {});

            assertThatThrownBy(clients::close).hasMessageContaining("the store failed");
            clients.close();
        }
    }

    @Test
    void aHoldWhoseStoreFailsNamesTheFailureAcrossJvms() {
        try (RedisServer redis = RedisServer.start("--maxmemory", "1")) {
            Site site = Site.at(Store.REDIS, "redis://" + redis.address(), null, null);
            Endurance.Order order = new Endurance.Order(Plan.QUICK, Workload.HOLD, Contender.OURS, site);

            assertThatThrownBy(() ->
                            Endurance.measure(order, Hold.class, new PrintStream(OutputStream.nullOutputStream())))
                    .hasMessageContainingAll("did not grant the first leases", "ACQUIRE failed", "maxmemory");
        }
    }

    @Test
    void aHoldThatLacksALeaseSaysWhy() throws InterruptedException {
        try (RedisServer redis = RedisServer.start();
                Clients clients = new Clients(Site.at(Store.REDIS, "redis://" + redis.address(), null, null))) {
            String job = clients.site.lockName(Contender.OURS);
            LockProvider provider = clients.provider(Contender.OURS);
            // Waits for the client's first connection, which on a busy machine outlasts a call's time limit.
            assertThat(provider.checkSetUp()).isEmpty();
            provider.replace(null, LockRecord.blank(job + "-19", job).withPaused(true));
            Plan twenty = new Plan(
                    "twenty", false, Duration.ZERO, 0, 0, List.of(), 20, Duration.ofHours(1), Duration.ZERO, 0);

            Hold hold = Hold.measure(twenty, Contender.OURS, clients);

            assertThatThrownBy(hold::requireNoneLost).hasMessageContainingAll("on Redis", "of 20 leases", "PAUSED");
        }
    }

    @Test
    void aRenewalOfLeasesThatAreGone() {
        try (RedisServer redis = RedisServer.start();
                Clients clients = new Clients(Site.at(Store.REDIS, "redis://" + redis.address(), null, null))) {
            RenewalBenchmark renewal = new RenewalBenchmark();
            renewal.leases = 3;
            IntConsumer ours = renewal.prepare(Contender.OURS, clients);
            IntConsumer theirs = renewal.prepare(Contender.SHEDLOCK, clients);
            redis.command("FLUSHALL");

            assertThatThrownBy(() -> ours.accept(3)).hasMessageContaining("only 0 of 3");
            assertThatThrownBy(() -> theirs.accept(3)).hasMessageContaining("did not grant or extend");
        }
    }

    @Test
    void aHeldLeaseThatTheStoreDropped() {
        InMemoryLockProvider provider = new InMemoryLockProvider();
        try (Leases leases = new Leases(provider, "job", Duration.ofHours(1))) {
            leases.growTo(5);
            provider.delete("job-2");

            assertThat(leases.heldInStore()).isEqualTo(4);
            assertThat(leases.unreleasedInStore()).isEqualTo(4);
            assertThat(leases.returnAll()).isEqualTo(4);
            assertThat(leases.unreleasedInStore()).isZero();
        }
    }
}
