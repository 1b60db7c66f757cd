package io.exclusiveschedule.spring.internal.operate;

import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.keys.KeyList;
import io.exclusiveschedule.internal.keys.KeyRules;
import io.exclusiveschedule.internal.keys.KeyState;
import io.exclusiveschedule.internal.record.Attempts;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.spring.internal.declare.ForEach;
import io.exclusiveschedule.spring.internal.observe.JobWatch;
import io.exclusiveschedule.spring.internal.observe.Silence;
import io.exclusiveschedule.spring.internal.observe.WatchedJob;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How each key on a job's list stands in its latest round. It reads them in batches, and keeps only the counts. */
final class KeyCensus {
    private static final int BATCH = 1_000;

    private final Map<KeyState, Integer> counts = new EnumMap<>(KeyState.class);
    private final KeyList list;
    private @Nullable String warning;

    /**
     * One key.
     *
     * @param position in the list
     * @param inThisRound whether the record's run is this round's, or holds it up
     */
    record Entry(
            int position,
            String key,
            KeyState state,
            Ledger ledger,
            boolean inThisRound,
            Instant readAt,
            Optional<Silence> silence) {}

    KeyCensus(KnownJob job, JobWatch watch, Ledger round, Instant roundReadAt, Consumer<Entry> each) {
        list = listOf(job);
        LockSpec spec = job.spec();
        WatchedJob watched = watch.of(job.store(), spec);
        Instant tick = requireNonNullElse(round.tick(), Instant.MAX);
        KeyRules rules = new KeyRules(spec, job.store().scheduler().timetableOf(spec), round);
        counts.put(KeyState.FAILED, list.invalid());
        for (int from = 0; from < list.keys().size(); from += BATCH) {
            List<KeyList.Key> keys =
                    list.keys().subList(from, Math.min(list.keys().size(), from + BATCH));
            List<String> names = keys.stream()
                    .map(key -> RecordNames.ofKey(job.name(), key.text()))
                    .toList();
            StoreSnapshot snapshot = job.read(names);
            Instant now = snapshot.time();
            for (int i = 0; i < names.size(); i++) {
                String key = keys.get(i).text();
                Ledger ledger = job.ledgerIn(snapshot, names.get(i));
                LockRecord record = ledger.record();
                boolean served = ledger.hasServed(tick);
                KeyState state = rules.standing(key, ledger, null, now).state();
                // Its retry is due, but nothing runs it until a round is opened.
                if (state == KeyState.WAITING
                        && served
                        && !round.record().isHeld(roundReadAt)
                        && Attempts.isFailure(ledger.outcome(now))) {
                    state = KeyState.FAILED;
                }
                Optional<Silence> silence = watched.silenceIn(record, now);
                if (warning == null && silence.isPresent()) {
                    warning =
                            "Key " + Refusal.quoted(key) + ": " + silence.get().description();
                }
                counts.merge(state, 1, Integer::sum);
                each.accept(new Entry(from + i, key, state, ledger, served || record.isHeld(now), now, silence));
            }
        }
    }

    static KeyList listOf(KnownJob job) {
        ForEach keys = job.forEach()
                .orElseThrow(
                        () -> Refusal.badRequest("\"" + job.name() + "\" has no keys. Ask for a job with forEach"));
        try {
            return keys.evaluate(job.spec());
        } catch (RuntimeException failure) {
            throw Refusal.failed("The keys of \"" + job.name() + "\" could not be worked out: " + failure, failure);
        }
    }

    /** Elements of the list that make no key count as failed. */
    int count(KeyState state) {
        return counts.getOrDefault(state, 0);
    }

    int total() {
        return list.keys().size() + list.invalid();
    }

    List<String> faults() {
        return list.faults();
    }

    /** About the first key that is held back. */
    Optional<String> warning() {
        return Optional.ofNullable(warning);
    }
}
