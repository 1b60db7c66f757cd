package io.exclusiveschedule.internal.keys;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.lease.RunEnd;
import io.exclusiveschedule.internal.lease.RunStarts;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Step;
import io.exclusiveschedule.internal.record.Timetable;
import io.exclusiveschedule.internal.record.UnreadableStateException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One node's passes over the keys of one round: read a block, claim what is due for each free thread, go on. */
final class KeyWalk {

    /** After this long the round's own record is read again, for a pause, a stop or its end. */
    private static final long LONGEST_BLIND_TIME = Duration.ofSeconds(1).toNanos();

    /** How soon to ask again for a slot that other nodes have. */
    private static final long SLOT_POLL = Duration.ofMillis(200).toNanos();

    /**
     * A claim of one key costs about half as much as one of ten. So while some threads are busy, the free ones wait for them
     * for three times as long as the last claim took, and this long at most.
     */
    private static final long LONGEST_GATHERING = Duration.ofMillis(50).toNanos();

    private static final List<Fact<Instant>> ORDERS = List.of(Fact.STOP, Fact.KEY_ASKED, Fact.RETRY_AT);

    final OpenKeys keys;

    private final KeyedJob job;
    private final LockSpec spec;
    private final Timetable timetable;
    private final Leases leases;
    private final KeyWorkers workers;
    private final Guide guide;
    private final Queue<Ended> ended = new ConcurrentLinkedQueue<>();
    private final Deque<Ready> ready = new ArrayDeque<>();
    private Deque<List<OpenKeys.Entry>> blocks = new ArrayDeque<>();
    private Ledger round;
    private KeyRules rules;
    private Instant readAt = Instant.EPOCH;
    private long readAtNanos;
    private boolean passing;
    private long gatherUntil;

    /** What steers a walk. */
    interface Guide {

        /** The round's record has been read along with some keys. */
        void seen(Ledger round, Instant now);

        boolean isOver();

        /** Asks for another call of {@link KeyWalk#advance}. Any thread may call this. */
        void wake();
    }

    KeyWalk(
            KeyedJob job,
            KeyList list,
            Ledger round,
            Timetable timetable,
            Leases leases,
            KeyWorkers workers,
            Guide guide) {
        this.job = job;
        this.spec = job.spec();
        this.keys = new OpenKeys(list);
        this.round = round;
        this.timetable = timetable;
        this.rules = new KeyRules(spec, timetable, round);
        this.leases = leases;
        this.workers = workers;
        this.guide = guide;
        this.readAtNanos = leases.workers().nanoTime() - LONGEST_BLIND_TIME;
        this.gatherUntil = readAtNanos;
    }

    /** The round's record as this walk last read it. */
    Ledger round() {
        return round;
    }

    Instant now() {
        return readAt.plusNanos(leases.workers().nanoTime() - readAtNanos);
    }

    /**
     * Goes on for as long as it need not wait.
     *
     * @return when to go on at the latest, if it waits for a thread or a resume; empty at the end of a pass
     */
    OptionalLong advance() {
        hearOfEnds();
        if (!passing) {
            passing = true;
            blocks = keys.blocks(now(), leases.workers().random());
        }
        while (!guide.isOver()) {
            long blindUntil = readAtNanos + LONGEST_BLIND_TIME;
            if (ready.isEmpty() && !blocks.isEmpty()) {
                look(blocks.remove());
            } else if (leases.workers().nanoTime() - blindUntil >= 0) {
                // Other nodes may have run them meanwhile, and then this one need not wait for a thread at all.
                List<OpenKeys.Entry> waiting = ready.stream().map(Ready::entry).toList();
                ready.clear();
                look(waiting);
            } else if (ready.isEmpty()) {
                break;
            } else if (round.record().paused() || !workers.hasFreeThread()) {
                return OptionalLong.of(blindUntil);
            } else if (!workers.areAllFree() && gatherUntil - leases.workers().nanoTime() > 0) {
                return OptionalLong.of(gatherUntil);
            } else if (!claim()) {
                return OptionalLong.of(leases.workers().nanoTime() + SLOT_POLL);
            }
            hearOfEnds();
        }
        passing = false;
        return OptionalLong.empty();
    }

    /** Forgets what was worked out before the store failed. */
    void startOver() {
        ready.clear();
        passing = false;
        readAtNanos -= LONGEST_BLIND_TIME;
        readAt = readAt.minusNanos(LONGEST_BLIND_TIME);
    }

    /** Under {@code everyTick}, marks the keys that this round did not run, so that none looks as if it had left. */
    boolean noteListed() {
        List<OpenKeys.Entry> left =
                keys.entries().filter(entry -> spec.everyTick()).toList();
        boolean all = true;
        for (int from = 0; from < left.size(); from += OpenKeys.LARGEST_BLOCK) {
            List<OpenKeys.Entry> block = left.subList(from, Math.min(left.size(), from + OpenKeys.LARGEST_BLOCK));
            StoreSnapshot snapshot = readWithRound(block.stream().map(this::nameOf));
            guide.seen(Ledger.in(snapshot, spec.job(), spec.job()), snapshot.time());
            if (guide.isOver()) {
                return false;
            }
            for (OpenKeys.Entry entry : block) {
                Step.Note note = ledgerOf(entry, snapshot)
                        .map(ledger -> rules.listing(ledger, snapshot.time()))
                        .orElse(null);
                all &= note == null || leases.records().write(note.ledger()).isPresent();
            }
        }
        return all;
    }

    private void look(List<OpenKeys.Entry> block) {
        String leader = job.keyedLeader().orElse(null);
        Stream<String> namesakes = block.stream()
                .flatMap(entry -> Stream.ofNullable(leader).map(name -> RecordNames.ofKey(name, entry.key.text())));
        StoreSnapshot snapshot = readWithRound(Stream.concat(block.stream().map(this::nameOf), namesakes));
        readAt = snapshot.time();
        readAtNanos = leases.workers().nanoTime();
        seen(Ledger.in(snapshot, spec.job(), spec.job()));
        // Nodes that do meet in a block then begin at different keys.
        List<OpenKeys.Entry> rotated = new ArrayList<>(block);
        Collections.rotate(rotated, leases.workers().random().nextInt(block.size() + 1));
        for (OpenKeys.Entry entry : guide.isOver() ? List.<OpenKeys.Entry>of() : rotated) {
            Ledger namesake =
                    leader == null ? null : Ledger.in(snapshot, RecordNames.ofKey(leader, entry.key.text()), leader);
            if (entry.state != KeyState.DONE && (entry.local == null || entry.local.hasOutlivedItsLease())) {
                ledgerOf(entry, snapshot).ifPresent(ledger -> judge(entry, ledger, namesake));
            }
        }
    }

    /** Without its round's record, a key that the store has just lost would pass for a new one. */
    private StoreSnapshot readWithRound(Stream<String> names) {
        return leases.records().read(Stream.concat(Stream.of(spec.job()), names).toList());
    }

    private void seen(Ledger latest) {
        guide.seen(latest, readAt);
        if (guide.isOver()) {
            return;
        }
        if (ORDERS.stream()
                .anyMatch(order ->
                        !latest.state().time(order).equals(round.state().time(order)))) {
            ready.clear();
            keys.doubtAll();
            blocks = keys.blocks(readAt, leases.workers().random());
        }
        round = latest;
        rules = new KeyRules(spec, timetable, latest);
    }

    private Optional<Ledger> ledgerOf(OpenKeys.Entry entry, StoreSnapshot snapshot) {
        try {
            return Optional.of(Ledger.in(snapshot, nameOf(entry), spec.job()));
        } catch (UnreadableStateException damage) {
            leases.report(new RunEvent.StoreFailed(spec.job(), RunEvent.Step.ACQUIRE, damage));
            entry.update(KeyRules.Standing.DAMAGED);
            return Optional.empty();
        }
    }

    private void judge(OpenKeys.Entry entry, Ledger ledger, @Nullable Ledger namesake) {
        KeyRules.Standing standing = rules.standing(entry.key.text(), ledger, namesake, now());
        entry.update(standing);
        if (standing.step() instanceof Step.Start start) {
            ready.add(new Ready(entry, start));
        } else if (standing.step() instanceof Step.Note note) {
            leases.records().write(note.ledger()).ifPresent(written -> {
                Optional.ofNullable(note.gaveUp()).ifPresent(leases::report);
                judge(entry, written, namesake);
            });
        }
    }

    /** Returns false if there was no slot. */
    private boolean claim() {
        Deque<KeyWorkers.KeyRun> places = new ArrayDeque<>(workers.reserve(ready.size()));
        if (places.isEmpty()) {
            return false;
        }
        try {
            Map<LockSpec, Step.Start> wanted = new LinkedHashMap<>();
            List<OpenKeys.Entry> batch = new ArrayList<>();
            while (batch.size() < places.size()) {
                Ready next = ready.remove();
                wanted.put(spec.withKey(next.entry.key.text()), next.start);
                batch.add(next.entry);
            }
            Instant stop = round.state().time(Fact.STOP);
            long sentAt = leases.workers().nanoTime();
            List<RunStarts.Answer> answers = leases.claim(wanted);
            long now = leases.workers().nanoTime();
            gatherUntil = now + Math.min(3 * (now - sentAt), LONGEST_GATHERING);
            for (int i = 0; i < batch.size(); i++) {
                if (answers.get(i).isGranted()) {
                    start(batch.get(i), places.remove(), answers.get(i), stop);
                } else {
                    // Another node is in this block, so its other keys wait for the next pass.
                    ready.clear();
                }
            }
            return true;
        } finally {
            places.forEach(KeyWorkers.KeyRun::cancel);
        }
    }

    private void start(OpenKeys.Entry entry, KeyWorkers.KeyRun place, RunStarts.Answer grant, Instant stop) {
        entry.state = KeyState.RUNNING;
        entry.local = place;
        place.start(entry.key, grant, stop, end -> {
            ended.add(new Ended(entry, place, end));
            if (end != null) {
                guide.wake();
            }
        });
    }

    private void hearOfEnds() {
        for (Ended one = ended.poll(); one != null; one = ended.poll()) {
            OpenKeys.Entry entry = one.entry;
            if (!one.place.equals(entry.local) || entry.state == KeyState.DONE) {
                continue;
            }
            boolean wasJudged = entry.state != KeyState.RUNNING;
            entry.local = null;
            entry.couldNotStart = one.end == null;
            Ledger after = one.end == null ? null : one.end.ledger();
            if (after != null && !wasJudged) {
                judge(entry, after, null);
            } else {
                entry.state = KeyState.WAITING;
                entry.doubt();
            }
        }
    }

    private String nameOf(OpenKeys.Entry entry) {
        return RecordNames.ofKey(spec.job(), entry.key.text());
    }

    private record Ready(OpenKeys.Entry entry, Step.Start start) {}

    private record Ended(
            OpenKeys.Entry entry,
            KeyWorkers.KeyRun place,
            @Nullable RunEnd end) {}
}
