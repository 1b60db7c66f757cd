package io.exclusiveschedule.redis;

import static io.exclusiveschedule.redis.testing.Requests.PATIENCE;
import static io.exclusiveschedule.redis.testing.Requests.PATIENT;
import static io.exclusiveschedule.redis.testing.Requests.recordOf;
import static io.exclusiveschedule.redis.testing.Requests.recordsOf;
import static java.time.temporal.ChronoUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryQuery;
import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Records;
import io.exclusiveschedule.redis.testing.Applications;
import io.exclusiveschedule.redis.testing.Client;
import io.exclusiveschedule.redis.testing.Closer;
import io.exclusiveschedule.redis.testing.FormatOneFiles;
import io.exclusiveschedule.redis.testing.Target;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.ExclusiveScheduler;
import io.exclusiveschedule.test.server.RedisServer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

/** Opens what an application with the released jars left behind. The fixture's first lines say what that is. */
class UpgradeTest {

    private static final Instant RECORDED_TICK = Instant.parse("2026-12-30T01:58:00Z");
    private static final String RECORDED_TIME_OF_DAY = "58 1";
    private static final Pattern RECORDED_MILLIS = Pattern.compile("(?<!\\d)1798595\\d{6}");

    @RegisterExtension
    final Closer closer = new Closer();

    private final RedisServer server = closer.add(RedisServer.start());
    private final RedisLockProvider provider =
            closer.add(new RedisLockProvider(Client.LETTUCE.connect(Target.of(server), closer), PATIENT));

    @Test
    void keysDynamicNamesAndHistoryComeBack() throws IOException {
        FormatOneFiles.load(server, "application.txt", UnaryOperator.identity());
        HistoryStore history = provider.asHistory().orElseThrow();

        assertThat(recordsOf(provider, "round").values())
                .extracting(
                        key -> key.name(),
                        key -> key.schedule().tick(),
                        key -> key.lease().outcome())
                .containsExactlyInAnyOrder(
                        tuple(" key:round/b", RECORDED_TICK, Outcome.SUCCEEDED),
                        tuple(" key:round/c", RECORDED_TICK, Outcome.FAILED),
                        tuple(" key:round/d", RECORDED_TICK, null));
        assertThat(recordsOf(provider, "report-#{#p0}")).containsOnlyKeys("report-zürich");
        assertThat(history.read(HistoryQuery.newest("failed", 5)))
                .singleElement()
                .satisfies(run -> {
                    assertThat(run.tick()).contains(RECORDED_TICK);
                    assertThat(run.failure().orElseThrow().message()).isEqualTo("The bank is closed");
                    assertThat(run.failure().orElseThrow().stack())
                            .endsWith("\n\tat com.example.Jobs.run(Jobs.java:14)");
                });
        assertThat(history.read(HistoryQuery.newest("round", 5)))
                .extracting(HistoryEntry::key)
                .containsExactly(Optional.of("d"), Optional.of("c"), Optional.empty());
    }

    @Test
    void whatWasOwedRunsAndThePauseHolds() throws IOException {
        Instant tick = Instant.now().minus(Duration.ofHours(2)).truncatedTo(MINUTES);
        String timeOfDay = DateTimeFormatter.ofPattern("m H").format(tick.atOffset(ZoneOffset.UTC));
        FormatOneFiles.load(server, "application.txt", word -> moved(word, tick, timeOfDay));
        long oldToken = recordOf(provider, "failed").lease().token();

        Applications.withoutAStore(Jobs.class)
                .withBean(LockProvider.class, () -> provider)
                .withPropertyValues("time-of-day=" + timeOfDay)
                .run(context -> {
                    ExclusiveScheduler scheduler = context.getBean(ExclusiveScheduler.class);
                    await().atMost(PATIENCE)
                            .untilAsserted(
                                    () -> assertThat(context.getBean(Jobs.class).runs())
                                            .containsExactlyInAnyOrder(
                                                    "failed, attempt 2 at " + tick,
                                                    "abandoned, attempt 2 at " + tick,
                                                    "a, attempt 1 at " + tick,
                                                    "c, attempt 2 at " + tick,
                                                    "d, attempt 2 at " + tick,
                                                    "missed, attempt 1 at " + tick.plusSeconds(30)));
                    assertThat(scheduler.job("paused").status().isPaused()).isTrue();
                    assertThat(recordOf(provider, "failed").lease().token()).isGreaterThan(oldToken);
                    Ledger paused = Ledger.in(new Records(provider).read(List.of("paused")), "paused", "paused");
                    assertThat(paused.state().get(Fact.PAUSED_BY)).isEqualTo("(application)");
                });
    }

    /** The word as it would be had the tick been another, so that the test is the same on any day and at any hour. */
    private static String moved(String word, Instant tick, String timeOfDay) {
        long shift = Duration.between(RECORDED_TICK, tick).toMillis();
        String moved =
                RECORDED_MILLIS.matcher(word).replaceAll(time -> Long.toString(Long.parseLong(time.group()) + shift));
        for (String seconds : List.of("0", "0,30")) {
            String before = "cron " + seconds + " " + RECORDED_TIME_OF_DAY + " * * * (UTC)";
            String after = before.replace(RECORDED_TIME_OF_DAY, timeOfDay);
            moved = moved.replace(before, after).replace(RecordNames.hash(before), RecordNames.hash(after));
        }
        return moved;
    }

    @EnableScheduling
    static class Jobs {
        private static final String DAILY = "0 ${time-of-day} * * *";

        private final Queue<String> runs = new ConcurrentLinkedQueue<>();

        @Scheduled(cron = DAILY, zone = "UTC")
        @ExclusiveSchedule(name = "paused")
        void paused() {
            ran("paused");
        }

        @Scheduled(cron = DAILY, zone = "UTC")
        @ExclusiveSchedule(name = "failed", retryAfter = "1h")
        void failed() {
            ran("failed");
        }

        @Scheduled(cron = DAILY, zone = "UTC")
        @ExclusiveSchedule(name = "abandoned", rerunAbandoned = true)
        void abandoned() {
            ran("abandoned");
        }

        @Scheduled(cron = DAILY, zone = "UTC")
        @ExclusiveSchedule(name = "round", forEach = "{'a','b','c','d'}", rerunAbandoned = true, retryAfter = "1h")
        void round(String key) {
            ran(key);
        }

        @Scheduled(cron = "0,30 ${time-of-day} * * *", zone = "UTC")
        @ExclusiveSchedule(name = "missed", catchUpWithin = "3650d")
        void missed() {
            ran("missed");
        }

        List<String> runs() {
            return List.copyOf(runs);
        }

        private void ran(String what) {
            Lease lease = Lease.current();
            runs.add(what + ", attempt " + lease.attempt() + " at "
                    + lease.tick().orElseThrow());
        }
    }
}
