package io.exclusiveschedule.spring.internal.operate;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.keys.KeyList;
import io.exclusiveschedule.internal.keys.KeyRules;
import io.exclusiveschedule.internal.keys.KeyState;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.KeyCounts;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Trouble;
import io.exclusiveschedule.internal.status.Backlog;
import io.exclusiveschedule.internal.status.JobSnapshot;
import io.exclusiveschedule.internal.status.LockSnapshot;
import io.exclusiveschedule.internal.status.Verdict;
import io.exclusiveschedule.spring.internal.trigger.KnownJob;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How each key on a job's list stands in its latest round. It reads them in batches, and keeps the counts and one page. */
final class KeysReport {

    private static final String PAUSED = "PAUSED";
    private static final String BEHIND = "BEHIND";
    private static final int BATCH = 1_000;

    /** What keys are counted and filtered by. Each has one of the five states, and may be paused or behind as well. */
    static final List<String> STATES = Stream.concat(
                    Arrays.stream(KeyState.values()).map(KeyState::name), Stream.of(PAUSED, BEHIND))
            .toList();

    private final JobSnapshot job;
    private final KeyRules rules;
    private final KeyList list;
    private final Map<String, Integer> counts = new HashMap<>();
    /** Counting ticks takes time, and after an outage all keys owe the same. */
    private final Map<Instant, @Nullable Backlog> backlogs = new HashMap<>();

    private final List<Key> page = new ArrayList<>();
    private @Nullable String nextCursor;

    /**
     * One key.
     *
     * @param states some of {@link #STATES}, its own state first
     */
    record Key(
            String text,
            LockSnapshot lock,
            List<String> states,
            @Nullable Instant oldestOwed) {}

    /** Keeps as many of the wanted keys as the limit says, from a position in the list on. */
    KeysReport(KnownJob known, JobSnapshot job, Predicate<Key> wanted, int from, int limit) {
        Target whole = Target.whole(known);
        this.job = job;
        this.list = whole.keys();
        this.rules = new KeyRules(job.plan().spec(), job.plan().timetable(), job.ledger());
        // Elements of the list that make no key count as failed.
        counts.put(KeyState.FAILED.name(), list.invalid());
        for (int start = 0; start < list.keys().size(); start += BATCH) {
            List<KeyList.Key> keys =
                    list.keys().subList(start, Math.min(list.keys().size(), start + BATCH));
            List<String> names = keys.stream()
                    .map(key -> RecordNames.ofKey(known.name(), key.text()))
                    .toList();
            StoreSnapshot read = whole.records().read(names);
            for (int i = 0; i < names.size(); i++) {
                Key key = count(
                        keys.get(i).text(), LockSnapshot.in(read, job.plan().spec(), names.get(i)));
                if (start + i >= from && nextCursor == null && wanted.test(key)) {
                    if (page.size() < limit) {
                        page.add(key);
                    } else {
                        nextCursor = String.valueOf(start + i);
                    }
                }
            }
        }
    }

    private Key count(String text, LockSnapshot lock) {
        Ledger ledger = lock.ledger();
        Instant now = lock.now();
        KeyRules.Standing standing =
                lock.damage() == null ? rules.standing(text, ledger, null, now) : KeyRules.Standing.DAMAGED;
        // Its retry is due, but nothing runs it until a round is opened.
        boolean failed = standing.state() == KeyState.WAITING
                && !job.own().isHeld()
                && hasRun(lock)
                && Trouble.isTrouble(ledger.outcome(now));
        Instant oldest = standing.oldestOwed();
        List<String> states = new ArrayList<>(List.of((failed ? KeyState.FAILED : standing.state()).name()));
        if (ledger.record().paused()) {
            states.add(PAUSED);
        }
        if (oldest != null && !(job.own().isHeld() && oldest.equals(job.ledger().tick()))) {
            states.add(BEHIND);
        }
        states.forEach(state -> counts.merge(state, 1, Integer::sum));
        return new Key(text, lock, states, oldest);
    }

    /** Whether it has run in the latest round, which under {@code everyTick} may have been for an older tick. */
    private boolean hasRun(LockSnapshot key) {
        Instant tick = job.ledger().tick();
        return tick != null
                && (key.ledger().hasServed(tick)
                        || tick.equals(key.ledger().state().get(Fact.TRIED_AT)));
    }

    Fields toFields(LockReport locks) {
        return new Fields()
                .put("storeTime", job.now())
                .put("tick", job.ledger().tick())
                .put("counts", counts())
                .put("keys", page.stream().map(key -> key(key, locks)).toList())
                .put("invalid", list.faults().isEmpty() ? null : list.faults())
                .put("nextCursor", nextCursor);
    }

    Fields counts() {
        Fields fields = new Fields().put("total", list.keys().size() + list.invalid());
        STATES.forEach(state -> fields.put(state.toLowerCase(Locale.ROOT), counts.getOrDefault(state, 0)));
        return fields;
    }

    /** Those that a round has left on record. */
    static Fields counts(KeyCounts keys) {
        return new Fields()
                .put("total", keys.total())
                .put("done", keys.done())
                .put("running", keys.running())
                .put("failed", keys.failed())
                .put("waiting", keys.waiting())
                .put("skipped", keys.skipped());
    }

    private Fields key(Key key, LockReport locks) {
        LockSnapshot lock = key.lock;
        Optional<Backlog> backlog = Optional.ofNullable(key.oldestOwed)
                .map(oldest -> backlogs.computeIfAbsent(
                        oldest,
                        absent -> Backlog.of(job.plan().timetable(), oldest, job.now())
                                .orElse(null)));
        Verdict verdict = backlog.filter(any -> key.states.contains(BEHIND))
                .map(behind -> Verdict.worstOf(List.of(lock.verdict(), behind.verdict())))
                .orElseGet(lock::verdict);
        Fields fields = locks.key(key.text, lock, verdict).put("state", key.states.get(0));
        backlog.map(LockReport::backlog).ifPresent(fields::putAll);
        if (job.plan().leader() != null
                && key.states.contains(KeyState.WAITING.name())
                && !job.own().isHeld()) {
            fields.put("waitsFor", job.waitsFor().map(tick -> JobReport.waitsFor(job, tick)));
        }
        LockRecord.LeasePart lease = lock.record().lease();
        return lease != null && (lock.isHeld() || hasRun(lock))
                ? fields.putAll(LockReport.lastRun(lock, lease))
                        .put("attempt", lock.ledger().attempts())
                : fields;
    }
}
