package io.exclusiveschedule.internal.record;

import static java.time.temporal.ChronoUnit.MILLIS;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.RecordPage;
import io.exclusiveschedule.StoreSnapshot;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;

/** Reads a store's records so that {@link Ledger#in} finds them whole, and applies rules to them. */
public final class Records {

    /** Each lost race is another writer's progress, so this many in a row mean that the comparison is broken. */
    private static final int MOST_RACES = 100;

    private static final int PAGE_SIZE = 1_000;

    private final LockProvider provider;

    public Records(LockProvider provider) {
        this.provider = provider;
    }

    /** The snapshot may have further records than those that were asked for. */
    public StoreSnapshot read(Collection<String> names) {
        return completed(provider.read(names));
    }

    /** Adds what the records of a page, or of any other answer, need to be whole. */
    public StoreSnapshot completed(StoreSnapshot snapshot) {
        List<String> siblings = snapshot.records().values().stream()
                .flatMap(record -> FormatOne.siblingsOf(record).stream())
                .toList();
        if (siblings.isEmpty()) {
            return snapshot;
        }
        Map<String, LockRecord> all = new HashMap<>(provider.read(siblings).records());
        all.putAll(snapshot.records());
        return new StoreSnapshot(snapshot.time(), all);
    }

    /** Shows the records of a job's keys or dynamic names to a visitor, with the store's time, while it answers true. */
    public void visit(String job, String namePrefix, BiPredicate<LockRecord, Instant> visitor) {
        String cursor = null;
        do {
            RecordPage page = provider.page(job, namePrefix, cursor, PAGE_SIZE);
            for (LockRecord record : page.snapshot().records().values()) {
                if (!visitor.test(record, page.snapshot().time())) {
                    return;
                }
            }
            cursor = page.next().orElse(null);
        } while (cursor != null);
    }

    /** Writes a changed ledger, unless its record has changed since it was read. */
    public Optional<Ledger> write(Ledger changed) {
        LockRecord record = changed.record().withState(changed.state().text());
        return provider.replace(changed.stored(), record)
                ? Optional.of(Ledger.written(record, changed.state()))
                : Optional.empty();
    }

    /** Reads, applies the rule, and writes if nothing has changed meanwhile, or else starts over. */
    public Change apply(String name, String job, Rule rule) {
        Change sent = null;
        for (int race = 0; race < MOST_RACES; race++) {
            StoreSnapshot snapshot = read(List.of(name));
            Ledger before = Ledger.in(snapshot, name, job);
            // A client may repeat a write by itself, and is then refused by its own result.
            if (sent != null
                    && sent.after.state().equals(before.state())
                    && !sent.before.state().equals(before.state())) {
                return sent;
            }
            sent = new Change(before, rule.apply(before, snapshot.time().truncatedTo(MILLIS)), snapshot.time());
            if (!sent.happened() || write(sent.after).isPresent()) {
                return sent;
            }
        }
        throw new LockStoreException("The record of \"" + name + "\" changed " + MOST_RACES
                + " times between its read and its write: check that the store returns records as they were written");
    }

    /** One step on one record, as a pure function. */
    @FunctionalInterface
    public interface Rule {
        Ledger apply(Ledger ledger, Instant now);
    }

    /** What a rule did, and at what time of the store's. */
    public record Change(Ledger before, Ledger after, Instant at) {

        public boolean happened() {
            return !after.isSameAs(before);
        }

        public boolean foundItHeld() {
            return before.record().isHeld(at);
        }
    }
}
