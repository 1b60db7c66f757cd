package io.exclusiveschedule.spring.internal.operate;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.internal.history.HistoryRun;
import io.exclusiveschedule.internal.keys.KeyState;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.internal.observe.HistoryService;
import io.exclusiveschedule.spring.internal.observe.JobWatch;
import io.exclusiveschedule.spring.internal.observe.Silence;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the endpoint says of a job's keys: counts for the latest tick, and one page in the order of the list. */
final class KeysReport {
    static final List<String> STATES =
            Arrays.stream(KeyState.values()).map(KeyState::name).toList();

    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);
    private static final Set<String> WITH_EXCEPTIONS = Set.of("FAILED", "TIMED_OUT", "STOPPED");

    private final JobWatch watch;
    private final HistoryService history;

    KeysReport(JobWatch watch, HistoryService history) {
        this.watch = watch;
        this.history = history;
    }

    /** No states means all. */
    Fields of(KnownJob job, Set<String> states, int limit, @Nullable String cursor) {
        if (cursor != null && !cursor.matches("[0-9]{1,9}")) {
            throw Refusal.badCursor(cursor);
        }
        int from = cursor == null ? 0 : Integer.parseInt(cursor);
        JobState round = JobState.read(job, watch);
        List<KeyCensus.Entry> found = new ArrayList<>();
        KeyCensus census = new KeyCensus(job, watch, round.ledger(), round.storeTime(), key -> {
            boolean wanted = states.isEmpty() || states.contains(key.state().name());
            if (wanted && key.position() >= from && found.size() <= limit) {
                found.add(key);
            }
        });
        List<KeyCensus.Entry> page = found.subList(0, Math.min(limit, found.size()));

        List<HistoryRun> failures =
                page.stream().anyMatch(key -> key.state() == KeyState.FAILED) ? failures(job) : List.of();
        return new Fields()
                .put("storeTime", round.storeTime())
                .put("tick", Optional.ofNullable(round.record().schedule()).map(LockRecord.SchedulePart::tick))
                .put("counts", counts(census))
                .put("keys", page.stream().map(key -> key(key, failures)).toList())
                .put("invalid", census.faults().isEmpty() ? null : census.faults())
                .put(
                        "nextCursor",
                        found.size() > limit ? String.valueOf(found.get(limit).position()) : null);
    }

    static Fields counts(KeyCensus census) {
        Fields counts = new Fields().put("total", census.total());
        for (KeyState state : KeyState.values()) {
            counts.put(state.name().toLowerCase(Locale.ROOT), census.count(state));
        }
        return counts;
    }

    private static Fields key(KeyCensus.Entry key, List<HistoryRun> failures) {
        LockRecord record = key.ledger().record();
        Fields fields = new Fields()
                .put("key", key.key())
                .put("state", key.state())
                .putAll(LockReport.pause(key.ledger()))
                .put("warning", key.silence().map(Silence::description));
        LockRecord.LeasePart lease = record.lease();
        if (lease == null || !key.inThisRound()) {
            return fields;
        }
        return fields.putAll(LockReport.lastRun(record, lease, key.readAt()))
                .put("attempt", key.ledger().attempts())
                .put(
                        "error",
                        failures.stream()
                                .map(HistoryRun::entry)
                                .filter(run -> run.token() == lease.token()
                                        && run.name().equals(record.name()))
                                .findFirst()
                                .flatMap(run -> run.withoutStack().failure())
                                .map(HistoryReport::error));
    }

    private List<HistoryRun> failures(KnownJob job) {
        try {
            return history.readerOf(job.store())
                    .map(reader -> reader.page(job.name(), WITH_EXCEPTIONS, HistoryReport.LARGEST_PAGE, null)
                            .runs())
                    .orElse(List.of());
        } catch (RuntimeException failure) {
            log.debug("Cannot read why keys of \"{}\" failed", job.name(), failure);
            return List.of();
        }
    }
}
