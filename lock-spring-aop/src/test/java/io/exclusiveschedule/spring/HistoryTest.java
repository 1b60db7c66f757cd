package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.when;

import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryFailure;
import io.exclusiveschedule.HistoryQuery;
import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.internal.history.HistoryRun;
import io.exclusiveschedule.spring.internal.observe.HistoryService;
import io.exclusiveschedule.spring.internal.runtime.Stores;
import io.exclusiveschedule.spring.internal.settings.HistorySettings;
import io.exclusiveschedule.spring.internal.settings.Problems;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import jakarta.annotation.PostConstruct;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.mock.env.MockEnvironment;
import org.springframework.scheduling.annotation.Scheduled;

class HistoryTest extends ClusterTest {
    private static final String ENABLED = "exclusive-schedule.history.enabled";

    static class Jobs {
        @Scheduled(cron = "0 * * * * *")
        @ExclusiveSchedule(name = "minutely")
        void minutely() {}

        @ExclusiveSchedule(name = "direct")
        void direct(Runnable work) {
            work.run();
        }
    }

    static class Eager {
        @Autowired
        Jobs jobs;

        @PostConstruct
        void callAJob() {
            jobs.direct(() -> {});
        }
    }

    private TestCluster.Node withHistory(Class<?>... beans) {
        return cluster.prepare(beans).with(ENABLED, "true");
    }

    private List<HistoryEntry> stored(String job) {
        return cluster.store.asHistory().orElseThrow().read(HistoryQuery.newest(job, 100));
    }

    private LockProvider providerWith(Optional<HistoryStore> history) {
        InMemoryLockProvider provider = spy(cluster.store);
        doReturn(history).when(provider).asHistory();
        return provider;
    }

    private static void fail(TestCluster.Node node) {
        assertThatThrownBy(() -> node.bean(Jobs.class).direct(() -> {
                    throw new IllegalStateException("no account for ada@example.com");
                }))
                .isInstanceOf(IllegalStateException.class);
    }

    @Test
    void everyRunIsStoredByTheTimeTheContextHasClosed() {
        TestCluster.Node node = withHistory(Jobs.class, Eager.class).start();
        cluster.runFor(Duration.ofMinutes(2));
        fail(node);
        node.stop();

        assertThat(stored("minutely"))
                .map(entry -> entry.tick().orElseThrow())
                .containsExactly(second(120), second(60));
        assertThat(stored("minutely").get(0).node())
                .isEqualTo(cluster.record("minutely").lease().node());
        assertThat(stored("direct"))
                .map(entry -> entry.outcome().orElseThrow())
                .containsExactly(Outcome.FAILED, Outcome.SUCCEEDED);
        HistoryFailure failure = stored("direct").get(0).failure().orElseThrow();
        assertThat(failure.message()).isEqualTo("no account for ada@example.com");
        assertThat(failure.stack()).contains("HistoryTest");
    }

    @Test
    void aRunShowsWhileItLasts() {
        TestCluster.Node node = withHistory(Jobs.class).start();
        var reader = node.bean(HistoryService.class)
                .readerOf(node.bean(Stores.class).named(""))
                .orElseThrow();

        node.bean(Jobs.class).direct(() -> {
            cluster.runFor(Duration.ZERO);
            assertThat(reader.page("direct", Set.of(), 5, null).runs())
                    .map(HistoryRun::state)
                    .containsExactly("RUNNING");
        });
    }

    @Test
    void theLimitsAndTheSwitchForTextApply() {
        TestCluster.Node node = withHistory(Jobs.class)
                .with("exclusive-schedule.history.exception-text", "off")
                .with("exclusive-schedule.history.max-successes", "2")
                .start();
        fail(node);
        cluster.runFor(Duration.ofMinutes(9));
        node.stop();

        assertThat(stored("minutely")).hasSize(2);
        assertThat(stored("direct").get(0).failure())
                .contains(HistoryFailure.of("java.lang.IllegalStateException", "", ""));
    }

    @Test
    void historyIsOffUnlessTheDashboardIsThere() {
        TestCluster.Node node = cluster.node(Jobs.class);
        fail(node);
        node.stop();
        assertThat(stored("direct")).isEmpty();

        MockEnvironment environment = new MockEnvironment();
        assertThat(HistorySettings.read(environment, true, new Problems()).enabled())
                .isTrue();
        assertThat(HistorySettings.read(environment.withProperty(ENABLED, "false"), true, new Problems())
                        .enabled())
                .isFalse();
    }

    @Test
    void aProviderWithoutHistoryStartsWithAWarning() {
        try (CapturedLog log = new CapturedLog()) {
            fail(withHistory(Jobs.class)
                    .withProvider(providerWith(Optional.empty()))
                    .start());

            assertThat(log.lines).anyMatch(line -> line.startsWith("WARN") && line.contains("keeps no history"));
        }
    }

    @Test
    void badValuesAndAStoreThatIsNotReadyStopStartUpTogether() {
        HistoryStore unready = mock();
        when(unready.checkSetUp()).thenReturn(List.of("The table is missing"));

        assertThatThrownBy(withHistory(Jobs.class)
                        .withProvider(providerWith(Optional.of(unready)))
                        .with("exclusive-schedule.history.max-failures", "0")
                        .with("exclusive-schedule.history.max-successes", "many")
                        .with("exclusive-schedule.history.max-age", "30")::start)
                .hasMessageContainingAll(
                        "The table is missing. To do without history, set " + ENABLED + "=false",
                        "history.max-failures is \"0\"",
                        "history.max-successes is \"many\"",
                        "history.max-age is \"30\"");
    }

    @Test
    void aBrokenHistoryFailsNoRunAndWhatItDropsIsCounted() {
        HistoryStore broken = mock();
        doThrow(new LockStoreException("broken")).when(broken).write(any(), any());
        TestCluster.Node node = withHistory(Jobs.class, SimpleMeterRegistry.class)
                .withProvider(providerWith(Optional.of(broken)))
                .start();
        FunctionCounter dropped = node.bean(SimpleMeterRegistry.class)
                .get("exclusive.schedule.history.dropped")
                .functionCounter();

        cluster.runFor(Duration.ofMinutes(3));
        assertThat(cluster.outcome("minutely")).isEqualTo(Outcome.SUCCEEDED);
        node.stop();

        assertThat(dropped.count()).isEqualTo(3);
    }
}
