package io.exclusiveschedule.spring;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.Window;
import io.exclusiveschedule.internal.record.Ledger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.util.Assert;

/** With {@code everyTick}, a tick is owed until it has succeeded. */
class EveryTickTest extends ScriptedTest {

    private static final LockSpec OWING = JOB.withEveryTick(true).withCatchUpWithin(ofDays(30));

    private final KeysTest.Tenants tenants = new KeysTest.Tenants();

    private static Instant night(int number) {
        return TWO_AM.plus(ofDays(number));
    }

    private static List<Instant> nights(int... numbers) {
        return IntStream.of(numbers).mapToObj(EveryTickTest::night).toList();
    }

    private void runPast(int night) {
        cluster.runUntil(night(night).plus(ofMinutes(5)));
    }

    private void runOneNightAndStop(LockSpec spec) {
        TestCluster.Node node = node();
        schedule(node, spec, NIGHTLY, runs::note);
        runPast(0);
        node.stop();
    }

    @Test
    void promise8_nightsWithNoNodeRunOldestFirstEachWithItsOwnWindow() {
        runOneNightAndStop(OWING);
        runPast(3);
        List<Window> windows = new ArrayList<>();

        for (TestCluster.Node node : List.of(node(), node())) {
            schedule(node, OWING, NIGHTLY, () -> windows.add(Lease.current().window()));
        }
        cluster.runFor(ofMinutes(1));

        assertThat(windows)
                .containsExactly(
                        Window.of(night(0), night(1)), Window.of(night(1), night(2)), Window.of(night(2), night(3)));
    }

    @Test
    void promise8_aPauseAndAnOverrunOnlyDelayTicks() {
        JobHandle job = schedule(node(), OWING, NIGHTLY, () -> {
            runs.note();
            if (runs.all.size() == 1) {
                runPast(1);
            }
        });
        runPast(1);
        job.pause();
        runPast(3);
        assertThat(job.status().owedTicks()).isEqualTo(2);

        job.resume();
        cluster.runFor(ofMinutes(1));

        assertThat(runs.ticks()).isEqualTo(nights(0, 1, 2, 3));
        assertThat(job.status().owedTicks()).isZero();
    }

    @Test
    void promise8_aTickWhoseAttemptsAreSpentIsTriedAtEachLaterTickAndHoldsThoseUp() {
        schedule(node(), OWING.withRetryAfter(ofMinutes(1)), NIGHTLY, () -> {
            runs.note();
            Assert.state(!cluster.time.get().isBefore(night(2)), "The bank is closed");
        });

        runPast(2);

        assertThat(runs.ticks()).isEqualTo(nights(0, 0, 0, 0, 1, 2));
        assertThat(cluster.events(RunEvent.GaveUp.class)).isEmpty();
    }

    @Test
    void retriesGoOnPastLaterTicksSoStartUpDoesNotWarnOfThem() {
        try (CapturedLog log = new CapturedLog()) {
            schedule(node(), OWING.withRetryAfter(ofHours(30)), NIGHTLY, () -> {
                runs.note();
                Assert.state(runs.all.size() > 1, "The bank is closed");
            });
            assertThat(log.lines).noneMatch(line -> line.contains("retryAfter"));
        }

        runUntil(ofHours(31));

        assertThat(runs.ticks()).isEqualTo(nights(0, 0, 1));
        assertThat(runs.gaps().get(0)).isEqualTo(ofHours(30));
    }

    @Test
    void promise8_ticksThatGrowTooOldAreGivenUpAloudAndWindowsPassOverThem() {
        LockSpec brief = OWING.withCatchUpWithin(ofHours(36));
        runOneNightAndStop(brief);
        runPast(4);
        List<Window> windows = new ArrayList<>();

        schedule(node(), brief, NIGHTLY, () -> windows.add(Lease.current().window()));
        cluster.runFor(ofMinutes(1));

        assertThat(windows).containsExactly(Window.of(night(2), night(3)), Window.of(night(3), night(4)));
        assertThat(cluster.events(RunEvent.GaveUp.class))
                .extracting(RunEvent.GaveUp::reason, RunEvent.GaveUp::tick, RunEvent.GaveUp::through)
                .containsExactly(tuple(RunEvent.GaveUp.Reason.TOO_LATE, night(1), night(2)));
    }

    @Test
    void promise8_aChangeOfScheduleGivesUpWhatWasOwedAloud() {
        runOneNightAndStop(OWING);
        runPast(2);

        schedule(node(), OWING, "0 0 3 * * *", runs::note);
        cluster.runFor(ofHours(1));

        assertThat(runs.ticks()).containsExactly(night(0), night(2).plus(ofHours(1)));
        assertThat(cluster.events(RunEvent.GaveUp.class))
                .extracting(RunEvent.GaveUp::reason, RunEvent.GaveUp::tick)
                .containsExactly(tuple(RunEvent.GaveUp.Reason.SCHEDULE_CHANGED, night(1)));
    }

    @Test
    void takingItOffGivesUpAllButTheLatestTickAloud() {
        runOneNightAndStop(OWING);
        runPast(3);

        schedule(node(), OWING.withEveryTick(false), NIGHTLY, runs::note);
        cluster.runFor(ofMinutes(1));

        assertThat(runs.ticks()).isEqualTo(nights(0, 3));
        assertThat(cluster.events(RunEvent.GaveUp.class))
                .extracting(RunEvent.GaveUp::tick, RunEvent.GaveUp::through)
                .containsExactly(tuple(night(1), night(2)));
    }

    @Test
    void takenOffInARollingDeployItLeavesNoTrace() {
        TestCluster.Node old = node();
        schedule(old, OWING, NIGHTLY, runs::note);
        cluster.runFor(ofMinutes(1));
        JobHandle job = schedule(node(), OWING.withEveryTick(false), NIGHTLY, runs::note);
        cluster.runFor(ofMinutes(1));
        old.stop();
        runPast(0);

        job.pause();
        runPast(1);
        job.resume();
        runPast(2);

        assertThat(runs.ticks()).isEqualTo(nights(0, 2));
    }

    @Test
    void nothingIsOwedFromBeforeItWasDeployed() {
        runOneNightAndStop(JOB);
        runPast(2);

        schedule(node(), OWING, NIGHTLY, runs::note);
        runPast(3);

        assertThat(runs.ticks()).isEqualTo(nights(0, 3));
    }

    @Test
    void aDirectCallHasAWindowOfNoLengthAndLeavesTheNextTicksWhole() {
        TestCluster.Node node = node();
        List<Window> windows = new ArrayList<>();
        Runnable task = () -> windows.add(Lease.current().window());
        schedule(node, OWING, NIGHTLY, task);
        runPast(0);
        Instant called = cluster.time.get();

        node.bean(ExclusiveRunner.class).run(OWING, task);
        runPast(1);

        assertThat(windows).endsWith(Window.of(called, called), Window.of(night(0), night(1)));
    }

    static class Billing extends KeyOrdersTest.Billing {
        @Override
        @Scheduled(cron = NIGHTLY, zone = "UTC")
        @ExclusiveSchedule(name = "billing", forEach = "@tenants.ids()", everyTick = true, catchUpWithin = "30d")
        void bill(long tenant) {
            super.bill(tenant);
        }
    }

    private TestCluster.Node startBilling() {
        TestCluster.Node node = prepare(Billing.class);
        node.context.registerBean("tenants", KeysTest.Tenants.class, () -> tenants);
        node.start();
        return node;
    }

    @Test
    void promise8_aKeysWindowPassesOverTheNightsThatWereSkippedForItsJob() {
        TestCluster.Node node = startBilling();
        tenants.ids = () -> List.of(1L);
        runPast(0);
        tenants.work = bill -> Assert.state(false, "declined");
        runPast(2);
        List<Window> windows = new ArrayList<>();
        tenants.work = bill -> windows.add(Lease.current().window());

        node.bean(ExclusiveScheduler.class).job("billing").skip(night(1));
        cluster.runFor(ofMinutes(1));

        assertThat(windows).containsExactly(Window.of(night(1), night(2)));
    }

    @Test
    void promise8_aRoundThatTheStoreHasLostSettlesNothingForItsKeys() {
        TestCluster.Node node = startBilling();
        tenants.ids = () -> List.of(1L);
        tenants.work = bill -> Assert.state(false, "declined");
        runPast(0);
        tenants.work = bill -> {
            node.link.before = operation -> {
                if (operation.equals("read")) {
                    cluster.store.clear();
                    node.link.mend();
                    tenants.work = again -> Assert.state(false, "declined");
                }
            };
            Assert.state(false, "declined");
        };
        runPast(1);

        String key = RecordNames.ofKey("billing", "1");
        assertThat(Ledger.in(cluster.store.read(List.of(key)), key, "billing").settledThrough())
                .isBefore(night(0));
    }

    @Test
    void promise8_keysRunTheNightThatCameWhileTheStoreWasAwayThoughItReturnsEmpty() {
        TestCluster.Node node = startBilling();
        tenants.ids = () -> List.of(1L, 2L);
        cluster.runUntil(night(0).minus(ofMinutes(1)));
        node.link.cut();
        runPast(0);

        cluster.store.clear();
        node.link.mend();
        cluster.runFor(ofMinutes(1));

        assertThat(tenants.billed(night(0))).containsExactly(1L, 2L);
    }

    @Test
    void promise8_aKeyOwesNoNightThatLeftItOutUnlessItWasBehind() {
        startBilling();
        long stays = 1;
        long leavesUpToDate = 2;
        long leavesBehind = 3;
        long joins = 4;
        tenants.ids = () -> List.of(stays, leavesUpToDate, leavesBehind);
        tenants.work = bill -> Assert.state(bill.tenant() != leavesBehind, "declined");
        runPast(0);
        tenants.ids = () -> List.of(stays);
        runPast(1);
        tenants.bills.clear();

        tenants.ids = () -> List.of(stays, leavesUpToDate, leavesBehind, joins);
        tenants.work = bill -> {};
        runPast(2);

        assertThat(tenants.billed(night(0))).containsExactly(leavesBehind);
        assertThat(tenants.billed(night(1))).containsExactly(leavesBehind);
        assertThat(tenants.billed(night(2))).containsExactly(stays, leavesUpToDate, leavesBehind, joins);
    }
}
