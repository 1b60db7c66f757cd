package io.exclusiveschedule.internal.keys;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.lease.ActiveRun;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.lease.Loop;
import io.exclusiveschedule.internal.lease.RunStarts;
import io.exclusiveschedule.internal.record.Ledger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * This node's share of a job's {@code clusterParallelism}. The job has that many slots, each a lease, and a key runs
 * only in one. A node keeps a slot from one key to the next, and gives it back once it has been idle for a moment.
 */
final class ClusterSlots {

    private static final long IDLE_TIME = Duration.ofMillis(100).toNanos();

    private final Leases leases;
    private final List<LockSpec> all;
    private final Deque<Slot> idle = new ConcurrentLinkedDeque<>();
    private final Loop givingBack;
    private volatile boolean closed;

    ClusterSlots(LockSpec job, int count, Leases leases) {
        LockSpec plain = LockSpec.named(job.job()).withLockAtMostFor(job.lockAtMostFor());
        this.leases = leases;
        this.all = IntStream.rangeClosed(1, count)
                .mapToObj(number -> plain.withReservedName("slot", number + "/" + job.job()))
                .toList();
        this.givingBack = new Loop(leases.workers(), leases.workers().newPool("slot", 1), this::giveBackIdle);
    }

    /** As many as are wanted and free. It asks the store only if this node has none to spare. */
    List<Slot> take(int wanted) {
        List<Slot> taken = new ArrayList<>();
        for (Slot slot; taken.size() < wanted && (slot = idle.poll()) != null; ) {
            if (slot.run.lease().isHeld()) {
                taken.add(slot);
            } else {
                slot.run.finish(null);
            }
        }
        return taken.isEmpty() ? claim(wanted) : taken;
    }

    void put(Slot slot) {
        slot.key = null;
        slot.idleSince = leases.workers().nanoTime();
        idle.push(slot);
        if (closed) {
            givingBack.wake();
        } else {
            givingBack.wakeBy(slot.idleSince + IDLE_TIME);
        }
    }

    void close() {
        closed = true;
        givingBack.wake();
    }

    private List<Slot> claim(int wanted) {
        StoreSnapshot snapshot =
                leases.provider().read(all.stream().map(LockSpec::name).toList());
        List<LockSpec> free = all.stream()
                .filter(slot ->
                        !Ledger.in(snapshot, slot.name(), slot.job()).record().isHeld(snapshot.time()))
                .limit(wanted)
                .toList();
        return (free.isEmpty() ? List.<RunStarts.Answer>of() : leases.claimSlots(free))
                .stream()
                        .filter(RunStarts.Answer::isGranted)
                        .flatMap(answer -> Stream.ofNullable(answer.begin().run()))
                        .map(Slot::new)
                        .toList();
    }

    private void giveBackIdle() {
        for (Slot slot : List.copyOf(idle)) {
            if (!closed && leases.workers().nanoTime() - slot.idleSince < IDLE_TIME) {
                givingBack.wakeBy(slot.idleSince + IDLE_TIME);
            } else if (idle.remove(slot)) {
                slot.run.finish(null);
            }
        }
    }

    /** One slot that this node holds. */
    static final class Slot {

        private final ActiveRun run;
        private volatile @Nullable ActiveRun key;
        private volatile long idleSince;

        private Slot(ActiveRun run) {
            this.run = run;
            run.onLoss(this::check);
        }

        /** The key loses its lease with the slot, since another node may then fill that. */
        void hold(ActiveRun keyRun) {
            key = keyRun;
            check();
        }

        private void check() {
            ActiveRun keyRun = key;
            if (keyRun != null && !run.lease().isHeld()) {
                keyRun.lose("its place among the clusterParallelism keys was lost");
            }
        }
    }
}
