package io.exclusiveschedule.compatibility.woven;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.RunListener;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.TestLease;
import io.exclusiveschedule.compatibility.woven.skipped.NotWoven;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Runs twice: here with the agent, and in woven-at-compile-time without one. */
@ExtendWith(OutputCaptureExtension.class)
class WeavingTest {
    private final String database = "jdbc:h2:mem:" + UUID.randomUUID();
    private final List<ConfigurableApplicationContext> nodes = new ArrayList<>();
    private final List<RunEvent> events = new CopyOnWriteArrayList<>();
    private final Timers.Notes notes = new Timers.Notes(new CopyOnWriteArrayList<>());

    @EnableAutoConfiguration
    static class Application {}

    private ConfigurableApplicationContext node(Class<?>... beans) {
        return nodeOn(database, beans);
    }

    private ConfigurableApplicationContext nodeOn(String url, Class<?>... beans) {
        ConfigurableApplicationContext node = new SpringApplicationBuilder(Application.class)
                .sources(beans)
                .bannerMode(Banner.Mode.OFF)
                .properties("spring.datasource.url=" + url, "spring.task.scheduling.pool.size=4")
                .initializers((GenericApplicationContext context) -> {
                    context.registerBean(RunListener.class, () -> events::add);
                    context.registerBean(Timers.Notes.class, () -> notes);
                })
                .run();
        nodes.add(node);
        node.getBean(JdbcTemplate.class).execute("CREATE TABLE IF NOT EXISTS invoice (token BIGINT)");
        return node;
    }

    @AfterEach
    void stopNodes() {
        nodes.forEach(ConfigurableApplicationContext::close);
    }

    private List<String> refusalsOf(Class<?>... beans) {
        return String.valueOf(catchThrowable(() -> node(beans)))
                .lines()
                .filter(line -> line.contains("from within the bean"))
                .toList();
    }

    @Test
    void selfCallsAndPrivateAndFinalMethodsAreLocked() {
        Invoices invoices = node(Invoices.class).getBean(Invoices.class);

        assertThat(invoices.sendFromWithin(() -> {})).map(Lease::name).contains("send");
        assertThat(invoices.runTheOthers())
                .extracting(lease -> lease.orElseThrow().name())
                .containsExactly("private", "final", "composed");
        assertThat(invoices.descend(2)).isEqualTo("depth-2 depth-1 depth-0");
        assertThat(invoices.streamFromWithin().block()).isEqualTo("stream");
        assertThat(invoices.sealed()).map(Lease::name).contains("final");
        assertThat(invoices.sent())
                .as("the fields of the bean, not the proxy's")
                .hasSize(2);
    }

    @Test
    void aCallThroughTheProxyIsLockedOnce() {
        Invoices invoices = node(Invoices.Reminders.class).getBean(Invoices.class);

        // A second lock would be refused, because a subscription joins no lease.
        assertThat(invoices.stream().block()).isEqualTo("stream");
        assertThat(invoices.streamFromWithin().block()).isEqualTo("stream");
        assertThat(invoices.send(() -> {})).isPresent();

        await().untilAsserted(() -> assertThat(events)
                .filteredOn(RunEvent.Finished.class::isInstance)
                .hasSize(3));
        assertThat(events).noneMatch(RunEvent.Skipped.class::isInstance);
    }

    @Test
    void eachBeanLocksInTheStoreOfItsOwnContext() {
        Invoices mine = node(Invoices.class).getBean(Invoices.class);
        Invoices sameStore = node(Invoices.Scoped.class).getBean(Invoices.class);
        Invoices otherStore = nodeOn(database + "-other", Invoices.class).getBean(Invoices.class);

        assertThat(mine.sendFromWithin(() -> {
                    assertThat(sameStore.sendFromWithin(() -> {})).isEmpty();
                    assertThat(otherStore.sendFromWithin(() -> {})).isPresent();
                }))
                .isPresent();
        assertThat(sameStore.sealed()).isPresent();

        CompletableFuture<String> work = new CompletableFuture<>();
        CompletableFuture<String> running = mine.laterFromWithin(work);
        assertThat(sameStore.laterFromWithin(work)).isCompletedWithValue(null);
        work.complete("done");
        assertThat(running.join()).isEqualTo("done");

        nodes.get(0).close();
        assertThat(mine.sendFromWithin(() -> Assertions.fail("ran after its context closed")))
                .isEmpty();
        assertThat(sameStore.sendFromWithin(() -> {})).isPresent();
    }

    @Test
    void promise2_privateFinalAndAsyncJobsRunEachTickOnce() {
        node(Timers.class, Timers.FinalClass.class);
        node(Timers.class, Timers.FinalClass.class);

        for (String job : List.of("private", "final", "async", "final-class")) {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> events.contains(new RunEvent.Skipped(job, job, SkipReason.TICK_SERVED))
                            || events.contains(new RunEvent.Skipped(job, job, SkipReason.HELD)));
            await().untilAsserted(() -> assertThat(notes.leases().stream()
                            .filter(lease -> lease.name().equals(job))
                            .map(lease -> lease.tick().orElseThrow()))
                    .isNotEmpty()
                    .doesNotHaveDuplicates());
        }
        await().atMost(Duration.ofMinutes(1))
                .until(() ->
                        notes.leases().stream().anyMatch(lease -> lease.key().equals(Optional.of("acme"))));
    }

    @Test
    void promise5_withWovenTransactionsASelfCallCommitsInsideTheLockAndTheFence() {
        ConfigurableApplicationContext node =
                node(Billing.class, Billing.Sealed.class, Billing.WovenTransactions.class);
        Billing billing = node.getBean(Billing.class);
        JdbcTemplate jdbc = node.getBean(JdbcTemplate.class);
        AtomicBoolean heldAfterCommit = new AtomicBoolean();

        billing.billFromWithin(() ->
                TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void afterCommit() {
                        heldAfterCommit.set(Lease.current().isHeld());
                    }
                }));
        assertThatThrownBy(() -> billing.billFromWithin(() -> letANewerHolderStart(jdbc)))
                .hasMessageContaining("billing");

        assertThat(heldAfterCommit).isTrue();
        assertThat(jdbc.queryForList("SELECT token FROM invoice")).hasSize(1);
    }

    @Test
    void promise5_aSelfCallThatWouldLoseItsTransactionIsRefused() {
        assertThat(refusalsOf(Billing.class))
                .singleElement()
                .asString()
                .contains("billFromWithin()", "lose its transaction", "fence");
    }

    @Test
    void promise5_aSelfCallInATransactionThatOutlastsTheLockIsRefused() {
        assertThat(refusalsOf(Billing.InATransaction.class, Billing.WovenTransactions.class))
                .singleElement()
                .asString()
                .contains("billInATransaction()", ".bill()", "commits after the lock is released");
    }

    @Test
    void promise5_aWovenJobWithAProxiedTransactionIsFenced() {
        ConfigurableApplicationContext node = node(Billing.FromOutside.class);
        JdbcTemplate jdbc = node.getBean(JdbcTemplate.class);

        assertThatThrownBy(() -> node.getBean(Billing.FromOutside.class).bill(() -> {
                    jdbc.update("INSERT INTO invoice (token) VALUES (1)");
                    letANewerHolderStart(jdbc);
                }))
                .hasMessageContaining("billing");

        assertThat(jdbc.queryForList("SELECT token FROM invoice")).isEmpty();
    }

    private static void letANewerHolderStart(JdbcTemplate jdbc) {
        CompletableFuture.runAsync(() -> jdbc.update("UPDATE exclusive_fence SET token = token + 1"))
                .join();
    }

    @Test
    void promise7_selfCallsThatTheWeaverDoesNotCoverAreRefused() {
        assertThat(refusalsOf(Gaps.Adapter.class, NotWoven.class))
                .satisfiesExactlyInAnyOrder(
                        line -> assertThat(line).contains("Adapter.call()", "unlocked", "on the method itself"),
                        line -> assertThat(line).contains("Adapter.early()", "constructor", "unlocked"),
                        line -> assertThat(line).contains("Adapter.outer()", "Adapter.inner()", "skipped"),
                        line -> assertThat(line).contains("NotWoven.call()", "unlocked", "weaver weave"));
    }

    @Test
    void promise7_methodsThatNothingCanGuardStopStartUp() {
        assertThatThrownBy(() -> node(Gaps.Static.class, NotWoven.Hidden.class, Billing.Sealed.class))
                .hasMessageContainingAll("Static.run()", "Hidden.run()", "Sealed.bill()", "no transaction");
    }

    @Test
    void anObjectThatIsNoBeanRunsAsInAUnitTest(CapturedOutput log) {
        try (TestLease lease = TestLease.install("test")) {
            assertThat(new Invoices().sendFromWithin(() -> {})).map(Lease::name).contains("test");
        }
        assertThat(log.getOut()).doesNotContain("no Spring bean");

        assertThat(new Invoices().sendFromWithin(() -> {})).isEmpty();
        assertThat(log.getOut()).contains("Invoices.send", "no Spring bean");
    }
}
