package io.exclusiveschedule.spring;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Receipt;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.spring.internal.runtime.Stores;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.ArgumentMatchers;
import org.mockito.Mockito;
import org.slf4j.MDC;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.scheduling.support.CronTrigger;
import org.springframework.util.Assert;

/** Rounds run in real time, on real threads. Their ticks are ten minutes ahead of the store, so only a test fires them. */
class KeysTest extends ClusterTest {

    private static final String CRON = "1/1 10 * * * *";

    private final InMemoryLockProvider store = new InMemoryLockProvider(
            Clock.offset(Clock.systemUTC(), Duration.between(Instant.now(), TestCluster.START)));
    private final BareNode bare = new BareNode(store);
    private final Tenants tenants = new Tenants();
    private final List<CountingStore> links = new ArrayList<>();
    private final List<HandFired> schedulers = new ArrayList<>();
    private final CountDownLatch testOver = new CountDownLatch(1);

    /** What the nodes share. */
    public static final class Tenants {
        final List<Bill> bills = new CopyOnWriteArrayList<>();
        volatile Supplier<Object> ids = () -> LongStream.rangeClosed(1, 6).boxed();
        volatile Consumer<Bill> work = bill -> {};

        public Object ids() {
            return ids.get();
        }

        void bill(Bill bill) {
            bills.add(bill);
            work.accept(bill);
        }

        List<Long> billed(Instant tick) {
            return bills.stream()
                    .filter(bill -> bill.tick.equals(tick))
                    .map(Bill::tenant)
                    .sorted()
                    .toList();
        }
    }

    record Bill(long tenant, Instant tick, int attempt, Object node, Lease lease, Map<String, String> logContext) {}

    static class Billing {
        @Autowired
        Tenants tenants;

        @Scheduled(cron = CRON)
        @ExclusiveSchedule(
                name = "billing",
                forEach = "@tenants.ids()",
                parallelism = 2,
                lockAtMostFor = "${lease:30s}",
                maxRunTime = "${limit:}",
                lockAtLeastFor = "${gap:}",
                condition = "${active:true}",
                retryAfter = "${delays:}")
        void bill(long tenant) {
            Lease lease = Lease.current();
            Bill bill = new Bill(
                    tenant,
                    lease.tick().orElse(Instant.EPOCH),
                    lease.attempt(),
                    this,
                    lease,
                    MDC.getCopyOfContextMap());
            tenants.bill(bill);
        }
    }

    static class Rerunning extends Billing {
        @Override
        @Scheduled(cron = CRON)
        @ExclusiveSchedule(
                name = "billing",
                forEach = "@tenants.ids()",
                parallelism = 2,
                lockAtMostFor = "3s",
                rerunAbandoned = true)
        void bill(long tenant) {
            super.bill(tenant);
        }
    }

    /** A real scheduler, but for cron tasks, which wait for the test. */
    @SuppressWarnings("serial")
    private final class HandFired extends ThreadPoolTaskScheduler {
        final ManualScheduler cron = new ManualScheduler(cluster.time::get);

        @Override
        public ScheduledFuture<?> schedule(Runnable task, Trigger trigger) {
            return trigger instanceof CronTrigger ? cron.schedule(task, trigger) : super.schedule(task, trigger);
        }
    }

    private TestCluster.Node prepare(Class<?> job, String... properties) {
        links.add(new CountingStore(store));
        schedulers.add(new HandFired());
        TestCluster.Node node = cluster.prepare(job)
                .withProvider(links.get(links.size() - 1))
                .withScheduler(schedulers.get(links.size() - 1));
        node.context.registerBean("tenants", Tenants.class, () -> tenants);
        for (int i = 0; i < properties.length; i += 2) {
            node.with(properties[i], properties[i + 1]);
        }
        return node;
    }

    private TestCluster.Node node(String... properties) {
        return prepare(Billing.class, properties).start();
    }

    @AfterEach
    void letKeysEnd() {
        testOver.countDown();
    }

    private static Instant tick(int n) {
        return second(600 + n);
    }

    private void fire(int tick) {
        cluster.time.set(tick(tick));
        schedulers.forEach(scheduler -> scheduler.cron.next().ifPresent(ManualScheduler.Entry::fire));
    }

    private LockRecord round() {
        return store.read(List.of("billing")).records().get("billing");
    }

    private void awaitRound(int tick, int attempt, Outcome outcome) {
        await().until(
                        this::round,
                        round -> round != null
                                && round.schedule() != null
                                && round.schedule().tick().equals(tick(tick))
                                && round.schedule().attempt() == attempt
                                && round.lease().outcome() == outcome);
    }

    private static void block(CountDownLatch until) {
        try {
            until.await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private List<Throwable> roundFailures() {
        return cluster.events(RunEvent.Finished.class).stream()
                .filter(run -> run.name().equals("billing") && run.failure() != null)
                .map(RunEvent.Finished::failure)
                .toList();
    }

    @Test
    void promise2_everyKeyRunsOncePerTickAndEveryActiveNodeTakesPart() {
        List<Long> all = LongStream.rangeClosed(1, 300).boxed().toList();
        tenants.ids = () -> all;
        CountDownLatch allSlotsBusy = new CountDownLatch(6);
        tenants.work = bill -> {
            allSlotsBusy.countDown();
            block(allSlotsBusy);
        };
        Stream.of("false", "true", "true", "true").forEach(active -> node("active", active));

        for (int tick = 1; tick <= 2; tick++) {
            fire(tick);
            awaitRound(tick, 1, Outcome.SUCCEEDED);
            assertThat(tenants.billed(tick(tick))).isEqualTo(all);
        }

        assertThat(tenants.bills.stream().map(Bill::node).distinct()).hasSize(3);
        assertThat(tenants.bills).allSatisfy(bill -> {
            assertThat(bill.lease.key()).contains("" + bill.tenant);
            assertThat(bill.logContext)
                    .containsEntry("exclusiveJob", "billing")
                    .containsEntry("exclusiveKey", "" + bill.tenant);
        });
    }

    @Test
    void aNodeThatStartsInTheMiddleOfATickJoinsIn() {
        node();
        tenants.work = bill -> block(testOver);
        fire(1);
        await().until(() -> tenants.bills.size() == 2);

        node();

        await().until(() -> tenants.bills.size() == 4);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void promise2_aTickThatANodeWithoutKeysTookIsNeitherJoinedNorTakenOver(boolean stillRunning) {
        LockRequest whole = bare.take(LockSpec.named("billing").withLockAtMostFor(ofHours(1)), Firing.cron(tick(0)));
        if (!stillRunning) {
            bare.release(whole, Outcome.SHUT_DOWN);
        }
        node("lease", "3s");
        await().until(() -> links.get(0).calls.get() > 6);
        bare.release(whole, Outcome.SUCCEEDED);

        fire(1);

        awaitRound(1, 1, Outcome.SUCCEEDED);
        assertThat(tenants.bills).extracting(Bill::tick).containsOnly(tick(1));
    }

    @Test
    void keysThatNobodyStartedRunAfterEveryNodeHasRestarted() {
        TestCluster.Node first = node();
        tenants.work = bill -> block(testOver);
        fire(1);
        await().until(() -> tenants.bills.size() == 2);
        first.stop();
        tenants.work = bill -> {};

        node();

        // Without rerunAbandoned the two that were cut off run at most once.
        awaitRound(1, 2, Outcome.FAILED);
        assertThat(tenants.billed(tick(1))).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
    }

    @Test
    void promise6_withRerunAbandonedTheKeysOfADeadNodeRunAgain() {
        prepare(Rerunning.class).start();
        tenants.work = bill -> block(testOver);
        fire(1);
        await().until(() -> tenants.bills.size() == 2);
        links.get(0).before = operation -> {
            throw new LockStoreException("dead");
        };
        tenants.work = bill -> {};

        prepare(Rerunning.class).start();

        awaitRound(1, 2, Outcome.SUCCEEDED);
        assertThat(tenants.bills).extracting(Bill::attempt).containsExactlyInAnyOrder(1, 1, 1, 1, 1, 1, 2, 2);
    }

    @Test
    void promise6_aRetryRunsOnlyTheKeysThatFailed() {
        node("delays", "50ms, 50ms");
        tenants.work = bill -> Assert.state(bill.tenant != 3 || bill.attempt == 3, "declined");

        fire(1);

        await().until(() -> bare.outcomeOfTick("billing") == Outcome.SUCCEEDED);
        assertThat(tenants.billed(tick(1))).containsExactly(1L, 2L, 3L, 3L, 3L, 4L, 5L, 6L);
    }

    @Test
    void aSlowKeyHoldsUpNoOtherAndThenRunsTheNewestTick() {
        node();
        CountDownLatch slow = new CountDownLatch(1);
        tenants.work = bill -> block(bill.tenant == 1 ? slow : new CountDownLatch(0));

        for (int tick = 1; tick <= 3; tick++) {
            Instant time = tick(tick);
            fire(tick);
            await().until(() -> tenants.billed(time).containsAll(List.of(2L, 3L, 4L, 5L, 6L)));
        }
        slow.countDown();

        awaitRound(3, 1, Outcome.SUCCEEDED);
        assertThat(tenants.bills)
                .filteredOn(bill -> bill.tenant == 1)
                .extracting(Bill::tick)
                .containsExactly(tick(1), tick(3));
    }

    static class Fenced extends Billing {
        @Override
        @Scheduled(cron = CRON)
        @ExclusiveSchedule(name = "billing", forEach = "@tenants.ids()", fenced = true)
        void bill(long tenant) {
            super.bill(tenant);
        }
    }

    @Test
    void promise5_eachKeyHasItsOwnFenceAndOneThatCannotBeRaisedHoldsUpNoOther() {
        Fence fence = Mockito.mock(Fence.class, Mockito.CALLS_REAL_METHODS);
        Mockito.when(fence.raise(ArgumentMatchers.anyString(), ArgumentMatchers.anyLong()))
                .thenAnswer(call -> Optional.of(Receipt.NONE)
                        .filter(none -> !call.getArgument(0).equals(" key:billing/1")));
        Mockito.when(fence.guard(ArgumentMatchers.anyString(), ArgumentMatchers.anyLong(), ArgumentMatchers.any()))
                .thenReturn(() -> {});
        TestCluster.Node node = prepare(Fenced.class);
        node.context.registerBean(Fence.class, () -> fence);
        node.start();

        for (int tick = 1; tick <= 2; tick++) {
            Instant time = tick(tick);
            fire(tick);
            await().until(() -> tenants.billed(time).equals(List.of(2L, 3L, 4L, 5L, 6L)));
        }
    }

    @Test
    void aHolderWhoseSlotsAreAllStuckHoldsUpNoOtherNodesNextTick() {
        node();
        tenants.work = bill -> block(testOver);
        fire(1);
        await().until(() -> tenants.bills.size() == 2);
        tenants.work = bill -> {};
        node("lease", "3s");
        await().until(() -> tenants.bills.size() == 6);

        fire(2);

        await().until(() -> tenants.billed(tick(2)).size() == 4);
    }

    @Test
    void aKeyThatIgnoresItsTimeLimitDoesNotHoldTheRoundForEver() {
        node("limit", "100ms", "lease", "3s");
        CompletableFuture<Void> stuck = new CompletableFuture<>();
        tenants.ids = () -> List.of(1);
        tenants.work = bill -> stuck.join();

        fire(1);

        try {
            awaitRound(1, 1, Outcome.FAILED);
        } finally {
            stuck.complete(null);
        }
    }

    @Test
    void promise6_aKeysRetryWaitsForItsLockAtLeastFor() {
        node("delays", "0", "gap", "1s");
        tenants.ids = () -> List.of(1);
        tenants.work = bill -> Assert.state(bill.attempt == 2, "declined");

        fire(1);

        await().until(() -> bare.outcomeOfTick("billing") == Outcome.SUCCEEDED);
        assertThat(tenants.bills).extracting(Bill::attempt).containsExactly(1, 2);
    }

    @Test
    void aStopEndsARoundWhoseListHangs() {
        node("lease", "3s");
        CountDownLatch asked = new CountDownLatch(1);
        tenants.ids = () -> {
            asked.countDown();
            block(testOver);
            return List.of();
        };
        fire(1);
        block(asked);

        bare.stop("billing");

        awaitRound(1, 1, Outcome.STOPPED);
    }

    @Test
    void theTimeLimitAppliesToEachKey() {
        node("limit", "1s");
        tenants.ids = () -> new int[] {1};
        tenants.work = bill -> block(testOver);

        fire(1);

        awaitRound(1, 1, Outcome.FAILED);
        String key = LockSpec.named("billing").withKey("1").name();
        assertThat(store.read(List.of(key)).records().get(key).lease().outcome())
                .isEqualTo(Outcome.TIMED_OUT);
    }

    @Test
    void aStopReachesEveryNodeAndStartsNothingMore() {
        node();
        node();
        tenants.work = bill -> block(testOver);
        fire(1);
        await().until(() -> tenants.bills.size() == 4);

        bare.stop("billing");

        awaitRound(1, 1, Outcome.STOPPED);
        assertThat(tenants.bills).hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aStopOrAReleaseReachesKeysOfAnEarlierTickOnEveryNode(boolean forced) {
        TestCluster.Node first = node("lease", "3s");
        tenants.ids = () -> List.of(1, 2, 3, 4);
        tenants.work = bill -> block(testOver);
        node("lease", "3s");
        fire(1);
        await().until(() -> tenants.bills.size() == 4);
        fire(2);
        awaitRound(2, 1, null);

        if (forced) {
            first.bean(Stores.class).named("").leases().forceRelease(LockSpec.named("billing"));
        } else {
            bare.stop("billing");
        }

        await().untilAsserted(() -> assertThat(cluster.events(RunEvent.Finished.class))
                .filteredOn(run -> run.key().isPresent())
                .extracting(RunEvent.Finished::outcome)
                .hasSize(4)
                .containsOnly(Outcome.STOPPED));
        assertThat(tenants.bills).extracting(Bill::tick).containsOnly(tick(1));
    }

    @Test
    void promise2_aResetInAnOpenRoundRepeatsNoKey() {

        TestCluster.Node node = node();
        tenants.work = bill -> block(testOver);
        fire(1);
        await().until(() -> tenants.bills.size() == 2);

        node.bean(ExclusiveScheduler.class).job("billing").reset();

        assertThat(store.page("billing", "", null, 10).snapshot().records().values())
                .hasSize(2)
                .allMatch(record -> record.schedule().tick().equals(tick(1)));
    }

    @Test
    void aPausedKeyCountsAsSkipped() {
        node();
        bare.pause(LockSpec.named("billing").withKey("2").name(), "billing");

        fire(1);

        awaitRound(1, 1, Outcome.SUCCEEDED);
        assertThat(tenants.billed(tick(1))).containsExactly(1L, 3L, 4L, 5L, 6L);
    }

    @Test
    void duplicatesCountOnceAndABadKeyFailsAloneAndIsNamed() {
        node();
        tenants.ids = () -> Arrays.asList(1, "1", 1L, null, "acme", 2.5, " 2 ");

        fire(1);

        awaitRound(1, 1, Outcome.FAILED);
        assertThat(tenants.billed(tick(1))).containsExactly(1L, 2L);
        await().untilAsserted(() -> assertThat(roundFailures())
                .singleElement()
                .asString()
                .contains("3 of 5 keys", "Element 4", "null", "acme", "2.5"));
    }

    @Test
    void aListThatThrowsOrIsTooLongFailsTheTick() {
        node();
        tenants.ids = () -> {
            throw new IllegalStateException("no tenants table");
        };
        fire(1);
        awaitRound(1, 1, Outcome.FAILED);

        tenants.ids = () -> LongStream.iterate(1, id -> id + 1);
        fire(2);
        awaitRound(2, 1, Outcome.FAILED);

        assertThat(tenants.bills).isEmpty();
        await().untilAsserted(() ->
                assertThat(roundFailures()).asString().contains("no tenants table", "more than 100000 keys"));
    }

    @Test
    void tooManyKeysBehindAFlatMapAreRefusedWithoutBeingRead() {
        node();
        AtomicLong made = new AtomicLong();
        tenants.ids = () -> Stream.of("region")
                .flatMap(region -> Stream.of("country")
                        .flatMap(country ->
                                Stream.generate(made::incrementAndGet).limit(20_000_000)));

        fire(1);
        awaitRound(1, 1, Outcome.FAILED);

        assertThat(made).hasValue(100_001);
        await().untilAsserted(() -> assertThat(roundFailures()).asString().contains("more than 100000 keys"));
    }

    @Test
    void promise1_aDirectCallTakesItsKeysLock() {
        Billing billing = node().bean(Billing.class);
        tenants.ids = () -> List.of("1");
        tenants.work = bill -> block(bill.tenant == 1 ? testOver : new CountDownLatch(0));
        fire(1);
        await().until(() -> tenants.bills.size() == 1);

        billing.bill(1);
        billing.bill(2);

        assertThat(tenants.bills).extracting(Bill::tenant).containsExactly(1L, 2L);
    }

    @Test
    void theObservationCarriesTheKey() {
        List<String> observed = new CopyOnWriteArrayList<>();
        ObservationRegistry observations = ObservationRegistry.create();
        observations.observationConfig().observationHandler(new ObservationHandler<>() {
            @Override
            public void onStop(Observation.Context context) {
                Optional.ofNullable(context.getHighCardinalityKeyValue("exclusive.key"))
                        .ifPresent(key -> observed.add(key.getValue()));
            }

            @Override
            public boolean supportsContext(Observation.Context context) {
                return true;
            }
        });
        TestCluster.Node node = prepare(Billing.class);
        node.context.registerBean(
                SchedulingConfigurer.class, () -> registrar -> registrar.setObservationRegistry(observations));
        node.start();

        fire(1);

        awaitRound(1, 1, Outcome.SUCCEEDED);
        assertThat(observed).containsExactlyInAnyOrder("1", "2", "3", "4", "5", "6");
    }

    static class EveryMoment {
        @Autowired
        Runs runs;

        @Scheduled(fixedDelay = 20)
        @ExclusiveSchedule(name = "delay", forEach = "{'a', 'b/c'}")
        void delay() {
            runs.note();
        }

        @Scheduled(fixedRate = 20)
        @ExclusiveSchedule(name = "rate", forEach = "#{ {'a'} }")
        void rate(String key) {
            runs.note();
        }
    }

    @Test
    void intervalJobsHaveKeysToo() {
        prepare(EveryMoment.class).start();
        prepare(EveryMoment.class).start();

        await().until(() -> Stream.of(" key:delay/a", " key:delay/b/c", " key:rate/a")
                .allMatch(name ->
                        runs.all.stream().filter(run -> run.name().equals(name)).count() >= 5));

        assertThat(List.copyOf(runs.all))
                .extracting(run -> run.name() + run.tick())
                .doesNotHaveDuplicates();
    }

    @EnableAsync
    static class Impossible {
        @Async
        @Scheduled(cron = "0 0 2 * * *")
        @ExclusiveSchedule(forEach = "{1}")
        public void async(int key) {}

        @Scheduled(cron = "0 0 2 * * *")
        @ExclusiveSchedule(forEach = "{1}", parallelism = 0)
        public void two(int key, int more) {}

        @ExclusiveSchedule(forEach = "@nobody.ids()")
        public void unscheduled(int key) {}

        @Scheduled(cron = "0 0 2 * * *")
        @ExclusiveSchedule(name = "n-#{#key}", forEach = "{1}", oncePerTick = false, condition = "#key > 0")
        public void dynamic(int key) {}

        @ExclusiveSchedule(parallelism = 4)
        public void keyless() {}
    }

    @Test
    void whatCannotWorkIsRefusedWithTheCure() {
        assertThatThrownBy(() -> cluster.node(Impossible.class))
                .hasMessageContainingAll(
                        "Remove @Async",
                        "has 2 parameters",
                        "parallelism = 0 is out of range",
                        "There is no bean @nobody",
                        "needs ticks",
                        "Use a fixed name",
                        "contradicts oncePerTick = false",
                        "leave it out of forEach",
                        "Add forEach");
    }
}
