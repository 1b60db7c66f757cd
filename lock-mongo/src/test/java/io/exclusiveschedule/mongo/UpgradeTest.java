package io.exclusiveschedule.mongo;

import static io.exclusiveschedule.mongo.Shared.PATIENT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;
import static java.time.temporal.ChronoUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.MongoDatabase;
import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Fence;
import io.exclusiveschedule.HistoryQuery;
import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.ExclusiveScheduler;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.ClassPathResource;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

/** Opens what the released jars stored. The README beside that data describes its jobs. */
class UpgradeTest {

    private static final Instant TICK = Instant.parse("2026-12-30T01:00:00Z");
    private static final Instant MISSED_TICK = Instant.parse("2026-12-30T03:00:00Z");
    private static final long FENCE_TOKEN = 1_798_597_398_926_000L;

    record Call(String what, Instant tick, int attempt) {}

    @EnableScheduling
    public static class Jobs {

        private final List<Call> calls = new CopyOnWriteArrayList<>();

        @Bean
        static List<String> tenants() {
            return List.of("done", "failing", "hanging", "waiting");
        }

        @Scheduled(cron = "${nightly}", zone = "UTC")
        @ExclusiveSchedule(name = "paused")
        public void paused() {
            note("paused");
        }

        @Scheduled(cron = "${nightly}", zone = "UTC")
        @ExclusiveSchedule(name = "failed", retryAfter = "1m")
        public void failed() {
            note("failed");
        }

        @Scheduled(cron = "${nightly}", zone = "UTC")
        @ExclusiveSchedule(name = "abandoned", rerunAbandoned = true)
        public void abandoned() {
            note("abandoned");
        }

        @Scheduled(cron = "${nightly}", zone = "UTC")
        @ExclusiveSchedule(name = "round", forEach = "@tenants", retryAfter = "1m", rerunAbandoned = true)
        public void round(String tenant) {
            note("key " + tenant);
        }

        @Scheduled(cron = "${later}", zone = "UTC")
        @ExclusiveSchedule(name = "catch-up", catchUpWithin = "30d")
        public void catchUp() {
            note("catch-up");
        }

        public List<Call> calls() {
            return calls;
        }

        private void note(String what) {
            Lease lease = Lease.current();
            calls.add(new Call(what, lease.tick().orElseThrow(), lease.attempt()));
        }
    }

    private final MongoDatabase database = Shared.CLIENT.getDatabase(Shared.newName());
    private final MongoLockProvider provider = Shared.provider(database);

    @Test
    void everyRecordIsReadWholeAndCanBeReplaced() throws IOException {
        for (BsonDocument document : load("exclusive_lock")) {
            String name = Bsons.textIn(document, "_id");
            LockRecord record = provider.read(List.of(name)).records().get(name);

            assertThat(withoutNulls(RecordFormat.write(record))).isEqualTo(withoutNulls(document));
            assertThat(provider.replace(record, record.withState("new"))).isTrue();
        }
        assertThat(provider.page("round", RecordNames.keyPrefix("round"), null, 10)
                        .snapshot()
                        .records())
                .containsOnlyKeys(" key:round/done", " key:round/failing", " key:round/hanging");
        assertThat(provider.page("report-#{#tenant}", "", null, 10).snapshot().records())
                .containsOnlyKeys("report-acme");
    }

    @Test
    void theHistoryIsRead() throws IOException {
        load("exclusive_history");
        HistoryStore history = provider.asHistory().orElseThrow();

        assertThat(history.read(HistoryQuery.newest("failed", 10)))
                .singleElement()
                .satisfies(run -> {
                    assertThat(run.tick()).contains(TICK);
                    assertThat(run.outcome()).contains(Outcome.FAILED);
                    assertThat(run.failure().orElseThrow().message()).isEqualTo("declined");
                });
        assertThat(history.read(HistoryQuery.newest("round", 10)))
                .extracting(run -> run.key().orElse("the round"))
                .containsExactly("hanging", "failing", "the round");
    }

    @Test
    void theFenceStillShutsOutALowerToken() throws IOException {
        load("exclusive_fence");
        Fence fence = Shared.fence(Shared.CLIENT, database.getName());

        assertThat(fence.raise("fenced", FENCE_TOKEN - 1)).isEmpty();
        assertThat(fence.raise("fenced", FENCE_TOKEN + 1)).isPresent();
    }

    @Test
    void thePauseHoldsAndAllThatWasOwedRuns() throws IOException {
        // The data and its schedules are moved in time together, so that it is now ten minutes after the missed tick.
        Duration shift =
                Duration.between(MISSED_TICK.plusSeconds(600), Instant.now().truncatedTo(SECONDS));
        Instant tick = TICK.plus(shift);
        Instant missed = MISSED_TICK.plus(shift);
        database.getCollection("exclusive_lock", BsonDocument.class)
                .insertMany(dump("exclusive_lock").stream()
                        .map(record -> moved(record, shift))
                        .toList());

        Applications.on(Shared.SERVER.uri(), database.getName())
                .withPropertyValues("nightly=" + dailyAt(tick), "later=" + dailyAt(missed))
                .withUserConfiguration(Jobs.class)
                .run(context -> {
                    Jobs jobs = context.getBean(Jobs.class);
                    ExclusiveScheduler scheduler = context.getBean(ExclusiveScheduler.class);

                    await().atMost(PATIENT)
                            .untilAsserted(() -> assertThat(List.of("failed", "abandoned", "round", "catch-up"))
                                    .extracting(job -> scheduler
                                            .job(job)
                                            .status()
                                            .lastOutcome()
                                            .orElse(null))
                                    .containsOnly(Outcome.SUCCEEDED));

                    assertThat(jobs.calls())
                            .containsExactlyInAnyOrder(
                                    new Call("failed", tick, 2),
                                    new Call("abandoned", tick, 2),
                                    new Call("key failing", tick, 2),
                                    new Call("key hanging", tick, 2),
                                    new Call("key waiting", tick, 1),
                                    new Call("catch-up", missed, 1));
                    assertThat(scheduler.job("paused").status().isPaused()).isTrue();
                    // Registering the job has moved the author from the note beside the record into it.
                    await().atMost(PATIENT)
                            .untilAsserted(() -> assertThat(provider.read(List.of("paused"))
                                            .records()
                                            .get("paused")
                                            .state())
                                    .contains("alice"));
                });
    }

    @Test
    void tokensKeepRising() throws IOException {
        load("exclusive_lock");

        assertThat(Shared.acquire(provider, Shared.request("fenced")))
                .isInstanceOfSatisfying(
                        Acquisition.Granted.class,
                        grant -> assertThat(grant.token()).isGreaterThan(FENCE_TOKEN));
    }

    private static BsonDocument moved(BsonDocument record, Duration shift) {
        record.replaceAll((field, value) ->
                value.isDateTime() ? Bsons.date(Bsons.dateIn(record, field).plus(shift)) : value);
        if (Bsons.textIn(record, "_id").startsWith(" schedule:")) {
            Instant tick = Bsons.textIn(record, "_id").endsWith("catch-up") ? MISSED_TICK : TICK;
            assertThat(Bsons.textIn(record, "owner")).isEqualTo(fingerprintOf(tick));
            record.put("owner", Bsons.text(fingerprintOf(tick.plus(shift))));
        }
        return record;
    }

    private static String fingerprintOf(Instant tick) {
        return RecordNames.hash("cron " + dailyAt(tick) + " (UTC)");
    }

    private static String dailyAt(Instant tick) {
        return DateTimeFormatter.ofPattern("s m H * * *").withZone(UTC).format(tick);
    }

    private List<BsonDocument> load(String collection) throws IOException {
        List<BsonDocument> documents = dump(collection);
        database.getCollection(collection, BsonDocument.class).insertMany(documents);
        return documents;
    }

    private static List<BsonDocument> dump(String collection) throws IOException {
        return new ClassPathResource("format-1/" + collection + ".jsonl")
                .getContentAsString(UTF_8)
                .lines()
                .map(BsonDocument::parse)
                .toList();
    }

    private static BsonDocument withoutNulls(BsonDocument document) {
        document.values().removeIf(BsonValue::isNull);
        return document;
    }
}
