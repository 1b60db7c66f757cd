package io.exclusiveschedule.test;

import static io.exclusiveschedule.Outcome.FAILED;
import static io.exclusiveschedule.Outcome.SUCCEEDED;
import static io.exclusiveschedule.test.ContractSupport.STATE;
import static io.exclusiveschedule.test.ContractSupport.TICK;
import static io.exclusiveschedule.test.ContractSupport.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.test.ContractSupport.Held;
import io.exclusiveschedule.test.ContractSupport.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Defines a backend: a provider is correct if a subclass of this passes against its real store.
 *
 * <p>Every test uses names of its own, so the store need not be emptied and may be shared.
 */
public abstract class LockProviderContract extends RunnerRules {

    private static final int THREADS = 8;
    private static final int ROUNDS = 6;

    /** For subclasses. */
    protected LockProviderContract() {}

    /** Another node on the same store. Closed afterwards if it can be. */
    @Override
    protected abstract LockProvider newProvider();

    /** Removes a name's record behind the providers' backs. */
    @Override
    protected abstract void deleteRecord(String name);

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    public void anySequenceOfStepsFollowsTheReferenceRules(long seed) {
        new RandomSteps(cluster, seed).run(4, 30);
    }

    @Test
    public void directCallsRacingForAMissingRecordHaveOneWinner() throws Exception {
        assertOneWinnerEachRound((node, round) -> node.wins(node.direct(lockOf(round))));
    }

    @Test
    public void ticksAndDirectCallsRacingForAMissingRecordHaveOneWinner() throws Exception {
        assertOneWinnerEachRound((node, round) ->
                node.wins(node.equals(cluster.a) ? node.direct(lockOf(round)) : node.tick(lockOf(round), null)));
    }

    @Test
    public void aTickHasOneWinnerHoweverShortItsRun() throws Exception {
        IntStream.range(0, ROUNDS).forEach(round -> cluster.write(null, recordOf(round)));

        assertOneWinnerEachRound((node, round) -> {
            Claim claim = node.tick(lockOf(round), recordOf(round));
            boolean won = node.wins(claim);
            // The outcome and the state are put back as they were, so only the token tells.
            Release release = Release.of(claim.request(), FAILED)
                    .withState(STATE, recordOf(round).state());
            assertTrue(!won || node.send(release));
            return won;
        });
    }

    @Test
    public void aClaimAndAConditionalWriteOfTheStateHaveOneWinner() throws Exception {
        IntStream.range(0, ROUNDS).forEach(round -> cluster.write(null, recordOf(round)));

        assertOneWinnerEachRound((node, round) -> List.of(cluster.a, cluster.b).contains(node)
                ? node.provider().replace(recordOf(round), byThisThread(round))
                : node.wins(node.tick(lockOf(round), recordOf(round))));
    }

    @Test
    public void nodesCreatingTheSameRecordHaveOneWinner() throws Exception {
        assertOneWinnerEachRound((node, round) -> node.provider().replace(null, byThisThread(round)));
    }

    @Test
    public void nodesReplacingOrDeletingTheSameRecordHaveOneWinner() throws Exception {
        IntStream.range(0, ROUNDS).forEach(round -> cluster.write(null, recordOf(round)));

        assertOneWinnerEachRound((node, round) -> node.equals(cluster.a)
                ? node.provider().delete(recordOf(round))
                : node.provider().replace(recordOf(round), byThisThread(round)));
    }

    @Test
    public void manyThreadsNeverOverlapAndSeeRisingTokensAndTheLatestState() throws Exception {
        AtomicInteger inside = new AtomicInteger();
        AtomicInteger runs = new AtomicInteger();
        AtomicLong lastToken = new AtomicLong();
        cluster.change(cluster.spec, record -> record.withState("runs=0"));

        onEveryThread(node -> () -> {
            for (int i = 0; i < 30; i++) {
                Claim claim = node.direct(cluster.spec);
                if (node.send(claim) instanceof Acquisition.Granted grant) {
                    assertEquals(1, inside.incrementAndGet(), "Two holders at once");
                    assertTrue(lastToken.getAndSet(grant.token()) < grant.token(), "A token fell");
                    assertEquals("runs=" + runs.get(), grant.state());
                    assertRenewed(new Held(node, claim, grant));
                    inside.decrementAndGet();
                    // Its answer is not checked: a rival's grant may already hide it.
                    node.send(Release.of(claim.request(), SUCCEEDED)
                            .withState(grant.state(), "runs=" + runs.incrementAndGet()));
                }
            }
            return true;
        });

        assertTrue(runs.get() > 0);
        assertEquals("runs=" + runs.get(), cluster.record().state());
    }

    @Test
    public void nodesClaimingTheSameKeysInAnyOrderGetEachOnce() throws Exception {
        List<LockSpec> keys = tenants(20).stream().map(cluster::key).toList();
        List<String> names = keys.stream().map(LockSpec::name).sorted().toList();
        CyclicBarrier together = new CyclicBarrier(THREADS);
        AtomicInteger seeds = new AtomicInteger();

        // The first round creates the records, and the others change them.
        for (int round = 0; round < 3; round++) {
            Map<String, LockRecord> seen = cluster.records(names);
            List<List<String>> won = onEveryThread(node -> () -> {
                List<Claim> claims = new ArrayList<>();
                keys.forEach(key -> claims.add(node.tick(key, seen.get(key.name()))));
                Collections.shuffle(claims, new Random(seeds.incrementAndGet()));
                together.await(60, TimeUnit.SECONDS);
                List<Acquisition> answers = node.provider().claim(claims);
                List<LockRequest> mine = IntStream.range(0, claims.size())
                        .filter(i -> answers.get(i) instanceof Acquisition.Granted)
                        .mapToObj(i -> claims.get(i).request())
                        .toList();
                if (!mine.isEmpty()) {
                    releaseAll(node, mine);
                }
                return mine.stream().map(LockRequest::name).toList();
            });
            assertEquals(names, won.stream().flatMap(List::stream).sorted().toList());
        }
    }

    // A store may answer UNKNOWN for a record that a rival is looking at.
    private static void assertRenewed(Held held) {
        await("a definite renewal", () -> {
            Renewal answer = held.renew();
            assertNotEquals(Renewal.LOST, answer);
            return answer == Renewal.RENEWED;
        });
    }

    private LockSpec lockOf(int round) {
        return cluster.spec.withDynamicName(cluster.name + round);
    }

    private LockRecord recordOf(int round) {
        return RecordVariants.filled(lockOf(round).name(), cluster.name, TICK);
    }

    private LockRecord byThisThread(int round) {
        return recordOf(round).withState(Thread.currentThread().getName());
    }

    private void assertOneWinnerEachRound(BiPredicate<Node, Integer> attempt) throws Exception {
        CyclicBarrier together = new CyclicBarrier(THREADS);
        List<List<Integer>> won = onEveryThread(node -> () -> {
            List<Integer> rounds = new ArrayList<>();
            for (int round = 0; round < ROUNDS; round++) {
                together.await(60, TimeUnit.SECONDS);
                if (attempt.test(node, round)) {
                    rounds.add(round);
                }
            }
            return rounds;
        });
        assertEquals(
                IntStream.range(0, ROUNDS).boxed().toList(),
                won.stream().flatMap(List::stream).sorted().toList());
    }

    /** Throws the first failure of any thread, without waiting for those that it left at a barrier. */
    private <T> List<T> onEveryThread(Function<Node, Callable<T>> work) throws Exception {
        List<Node> nodes = List.of(cluster.a, cluster.b, new Node("node-c", newNode()), new Node("node-d", newNode()));
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            var finished = new ExecutorCompletionService<T>(threads);
            for (int i = 0; i < THREADS; i++) {
                var unused = finished.submit(work.apply(nodes.get(i % nodes.size())));
            }
            List<T> results = new ArrayList<>();
            while (results.size() < THREADS) {
                results.add(finished.take().get());
            }
            return results;
        } finally {
            threads.shutdownNow();
        }
    }
}
