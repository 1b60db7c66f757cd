package io.exclusiveschedule.internal.lease;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.internal.record.State;
import io.exclusiveschedule.internal.record.UnreadableStateException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends releases: at once, in the background where many can share a call, and again after a failure.
 *
 * <p>A release matches its owner, so a late or repeated one is harmless. One that never gets through, or finds the
 * queue full, only lets its lease lapse, and its tick then counts as abandoned.
 */
final class Releaser {

    static final int QUEUE_LIMIT = 10_000;

    private static final int MOST_RACES = 10;
    private static final long LONGEST_GATHERING = Duration.ofMillis(25).toNanos();
    private static final long LONGEST_PAUSE = Duration.ofSeconds(2).toNanos();
    private static final long LONGEST_TRYING = Duration.ofHours(1).toNanos();

    private final LockProvider provider;
    private final Workers workers;
    private final Consumer<RunEvent> events;
    private final Consumer<LockSpec> gotThroughLate;
    private final Queue<Queued> queued = new ConcurrentLinkedQueue<>();
    private final BlockingQueue<Retry> retries = new LinkedBlockingQueue<>(QUEUE_LIMIT);
    private final Loop batches;
    private final Loop cleanUps;
    private volatile long gatherUntil;

    Releaser(LockProvider provider, Workers workers, Consumer<RunEvent> events, Consumer<LockSpec> gotThroughLate) {
        this.provider = provider;
        this.workers = workers;
        this.events = events;
        this.gotThroughLate = gotThroughLate;
        this.gatherUntil = workers.nanoTime();
        this.batches = new Loop(workers, workers.newPool("release", 1), this::sendQueued);
        this.cleanUps = new Loop(workers, workers.newPool("clean-up", 1), this::sendRetries);
    }

    /** Releases on this thread. */
    Result now(Handover handover) {
        // Store clients give up at once on an interrupted thread.
        boolean interrupted = Thread.interrupted();
        try {
            return sendOrRetry(List.of(handover)).get(0);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /**
     * Releases in the background. A call costs the store about as much as ten further releases in it, so after a batch
     * of several the next one gathers for ten times as long as that took, and 25 milliseconds at most.
     */
    void soon(Handover handover, Consumer<Result> done) {
        queued.add(new Queued(handover, done));
        if (!isGathering()) {
            batches.wake();
        }
    }

    /** If so, it also sees to it that the batch is sent afterwards. */
    private boolean isGathering() {
        long until = gatherUntil;
        boolean gathering = until - workers.nanoTime() > 0;
        if (gathering) {
            batches.wakeBy(until);
        }
        return gathering;
    }

    /** Keeps trying in the background, after pauses that double. Nobody waits for it. */
    void eventually(Handover handover) {
        long now = workers.nanoTime();
        boolean alone = retries.isEmpty();
        long pause = Math.min(handover.leaseNanos() / 32, LONGEST_PAUSE);
        retries.offer(new Retry(handover, now, now, pause));
        if (alone) {
            cleanUps.wake();
        } else {
            cleanUps.wakeBy(now + pause / 4);
        }
    }

    private void sendQueued() {
        while (!queued.isEmpty() && !isGathering()) {
            List<Queued> batch = Stream.generate(queued::poll)
                    .takeWhile(Objects::nonNull)
                    .limit(LeaseKeeper.BATCH_SIZE)
                    .toList();
            List<Handover> handovers = batch.stream().map(Queued::handover).toList();
            long sentAt = workers.nanoTime();
            List<Result> results = sendOrRetry(handovers);
            long now = workers.nanoTime();
            // Under everyTick, a key's next tick may be waiting for its release.
            if (handovers.size() > 1 && handovers.stream().noneMatch(Handover::isOfEveryTick)) {
                gatherUntil = now + Math.min(10 * (now - sentAt), LONGEST_GATHERING);
            }
            for (int i = 0; i < batch.size(); i++) {
                batch.get(i).done.accept(results.get(i));
            }
        }
    }

    private List<Result> sendOrRetry(List<Handover> handovers) {
        try {
            return send(handovers);
        } catch (RuntimeException failure) {
            handovers.stream()
                    .map(handover -> handover.release.request().spec().job())
                    .distinct()
                    .forEach(job -> events.accept(new RunEvent.StoreFailed(job, RunEvent.Step.RELEASE, failure)));
            handovers.forEach(this::eventually);
            return Collections.nCopies(handovers.size(), Result.UNKNOWN);
        }
    }

    private void sendRetries() {
        long now = workers.nanoTime();
        List<Retry> all = new ArrayList<>();
        retries.drainTo(all);
        // Taking along those that are nearly due is what gathers releases of different ages into batches.
        Queue<Retry> due = new ArrayDeque<>();
        for (Retry retry : all) {
            if (retry.dueAt - now <= retry.pause / 4) {
                due.add(retry);
            } else {
                requeue(retry);
            }
        }
        try {
            while (!due.isEmpty()) {
                List<Handover> batch = due.stream()
                        .limit(LeaseKeeper.BATCH_SIZE)
                        .map(Retry::handover)
                        .toList();
                for (Result result : send(batch)) {
                    sentAgain(due.element(), result);
                    due.remove();
                }
            }
        } catch (RuntimeException alreadyReported) {
            due.forEach(retry -> postpone(retry, LONGEST_TRYING));
        }
    }

    private void sentAgain(Retry retry, Result result) {
        Handover handover = retry.handover;
        if (result.gotThrough()) {
            if (!followUp(handover)) {
                postpone(retry, LONGEST_TRYING);
            }
            gotThroughLate.accept(handover.release.request().spec());
        } else if (handover.release.outcome() == Outcome.NOT_STARTED) {
            // With nothing to undo yet, the claim may still be on its way to the store.
            postpone(retry, handover.leaseNanos());
        }
    }

    /** Does what follows a release that has got through. If that fails, send the release again: it changes nothing. */
    boolean followUp(Handover handover) {
        try {
            handover.afterwards.run();
            return true;
        } catch (RuntimeException failure) {
            String job = handover.release.request().spec().job();
            events.accept(new RunEvent.StoreFailed(job, RunEvent.Step.RELEASE, failure));
            return false;
        }
    }

    private void postpone(Retry retry, long longest) {
        long now = workers.nanoTime();
        if (now - retry.since < Math.max(longest, retry.handover.leaseNanos())) {
            requeue(new Retry(
                    retry.handover, retry.since, now + retry.pause, Math.min(retry.pause * 2, LONGEST_PAUSE)));
        }
    }

    private void requeue(Retry retry) {
        if (retries.offer(retry)) {
            cleanUps.wakeBy(retry.dueAt);
        }
    }

    private List<Result> send(List<Handover> handovers) {
        List<Boolean> answers =
                provider.release(handovers.stream().map(Handover::release).toList());
        List<Result> results = new ArrayList<>();
        List<String> doubtful = new ArrayList<>();
        for (int i = 0; i < handovers.size(); i++) {
            Release release = handovers.get(i).release;
            results.add(answers.get(i) ? Result.RELEASED : Result.NOT_OURS);
            if (!answers.get(i) && release.changesState()) {
                doubtful.add(release.request().name());
            }
        }
        Map<String, LockRecord> records =
                doubtful.isEmpty() ? Map.of() : provider.read(doubtful).records();
        for (int i = 0; i < handovers.size(); i++) {
            Handover handover = handovers.get(i);
            if (!answers.get(i)
                    && sendAfterChange(
                            handover, records.get(handover.release.request().name()))) {
                results.set(i, Result.RELEASED_AFTER_CHANGE);
            }
        }
        return results;
    }

    /** Somebody, an operator for one, has changed the state during the run. The run's facts go on top of that. */
    private boolean sendAfterChange(Handover handover, @Nullable LockRecord read) {
        LockRequest request = handover.release.request();
        LockRecord record = read;
        for (int race = 0; race < MOST_RACES; race++) {
            LockRecord.LeasePart lease = record == null ? null : record.lease();
            if (record == null
                    || lease == null
                    || lease.outcome() != null
                    || !lease.owner().equals(request.owner())) {
                return record != null && handover.release.isShownBy(record);
            }
            if (provider.release(List.of(handover.on(record))).get(0)) {
                return true;
            }
            record = provider.read(List.of(request.name())).records().get(request.name());
        }
        throw new LockStoreException("The state of " + request + " kept changing during its release");
    }

    /** How a release went. */
    enum Result {
        RELEASED,
        RELEASED_AFTER_CHANGE,
        /** The store says that the lease was no longer this owner's. */
        NOT_OURS,
        /** The store failed, and the release will be sent again. */
        UNKNOWN;

        boolean gotThrough() {
            return this == RELEASED || this == RELEASED_AFTER_CHANGE;
        }
    }

    /**
     * A release, with the way to work its state out again.
     *
     * @param afterwards is to be run once it has got through
     */
    record Handover(Release release, UnaryOperator<State> facts, Runnable afterwards) {

        private Release on(LockRecord record) {
            Release plain = Release.of(release.request(), release.outcome());
            try {
                return plain.withState(
                        record.state(),
                        facts.apply(State.parse(record.name(), record.state())).text());
            } catch (UnreadableStateException leftAsItIs) {
                return plain;
            }
        }

        private boolean isOfEveryTick() {
            return release.request().spec().everyTick();
        }

        private long leaseNanos() {
            return release.request().spec().lockAtMostFor().toNanos();
        }
    }

    private record Queued(Handover handover, Consumer<Result> done) {}

    private record Retry(Handover handover, long since, long dueAt, long pause) {}
}
