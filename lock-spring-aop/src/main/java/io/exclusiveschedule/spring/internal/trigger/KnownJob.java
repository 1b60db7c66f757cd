package io.exclusiveschedule.spring.internal.trigger;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Times;
import io.exclusiveschedule.internal.schedule.Plan;
import io.exclusiveschedule.internal.status.JobSnapshot;
import io.exclusiveschedule.internal.status.LockSnapshot;
import io.exclusiveschedule.spring.internal.declare.ForEach;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.runtime.Store;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job on this node: one declared name on one store, whether it is annotated or was given at run time. It has the ways
 * to run it, and remembers what the store last showed of it.
 */
public final class KnownJob {

    private final String name;
    private final Store store;

    /** Those that have a schedule come first. More than one where methods or beans share the name. */
    final List<RunningJob> hosts = new CopyOnWriteArrayList<>();

    /** How often code has given it a schedule. */
    final AtomicInteger given = new AtomicInteger();

    private final AtomicReference<Seen> last;

    KnownJob(RunningJob first, Store store) {
        this.name = first.name();
        this.store = store;
        hosts.add(first);
        Instant now = store.leases().workers().instant();
        JobSnapshot unread = JobSnapshot.of(plan(), new LockSnapshot(spec(), Ledger.blank(name, name), now));
        this.last = new AtomicReference<>(new Seen(unread, nanoTime(), false));
    }

    public String name() {
        return name;
    }

    public Store store() {
        return store;
    }

    /** Of methods that share a name any may have run last, so this is the one that holds the lock longest. */
    public LockSpec spec() {
        return Collections.max(hosts, Comparator.comparing(host -> host.spec().lockAtLeastFor()))
                .spec();
    }

    /** With all schedules that are in force on this node. */
    public Plan plan() {
        RunningJob first = hosts.get(0);
        return new Plan(
                spec(),
                first.kind(),
                hosts.stream().flatMap(host -> host.schedules().stream()).toList(),
                first instanceof MethodJob method && !method.isForOperators() && method.isLive()
                        ? method.leader()
                        : null,
                store.provider().recordsEveryTick());
    }

    public boolean hasDynamicName() {
        return hosts.get(0).kind() == Plan.Kind.DYNAMIC;
    }

    /** Present for a job of {@code scheduleAll}, whose dynamic names have schedules of their own. */
    public Optional<GivenEntries> entries() {
        return hosts.get(0) instanceof GivenEntries entries ? Optional.of(entries) : Optional.empty();
    }

    public Optional<ForEach> forEach() {
        return declarations().flatMap(method -> method.forEach().stream()).findFirst();
    }

    /** None for a job that code has scheduled. */
    public Stream<JobDeclaration> declarations() {
        return methods().stream().map(MethodJob::declaration);
    }

    /** Such as {@code invoices.bill}: the bean and the method. */
    public List<String> methodNames() {
        return methods().stream().map(MethodJob::toString).sorted().toList();
    }

    /** Those through which it can be run with nothing but a tick. */
    public List<RunningJob> callable() {
        List<MethodJob> methods = methods();
        return methods.isEmpty()
                ? List.copyOf(hosts)
                : List.copyOf(methods.stream().filter(MethodJob::isCallable).toList());
    }

    /** One for each method of each bean: the one with a schedule, unless that is cancelled. */
    private List<MethodJob> methods() {
        Set<List<Object>> seen = new HashSet<>();
        return hosts.stream()
                .flatMap(host ->
                        host instanceof MethodJob method && method.isLive() ? Stream.of(method) : Stream.empty())
                .filter(method -> seen.add(List.of(method.beanName(), method.declaration())))
                .toList();
    }

    /** What the store last showed, under the schedules that the job has now. */
    public JobSnapshot lastSeen() {
        JobSnapshot seen = requireNonNull(last.get()).snapshot;
        return new JobSnapshot(plan(), seen.own(), seen.leader(), seen.parts(), seen.since(), faults());
    }

    /** The store's time, carried forward from that reading. It goes on while the store is down. */
    public Instant storeTime() {
        Seen seen = requireNonNull(last.get());
        return seen.snapshot.now().plusNanos(nanoTime() - seen.atNanos);
    }

    /** Takes in a reading, and shows it to the caller beside the one before. */
    public JobSnapshot seen(
            LockSnapshot own,
            @Nullable Ledger leader,
            List<LockSnapshot> parts,
            BiConsumer<JobSnapshot, JobSnapshot> change) {
        JobSnapshot snapshot = new JobSnapshot(plan(), own, leader, parts, since(own), faults());
        change.accept(requireNonNull(last.getAndSet(new Seen(snapshot, nanoTime(), true))).snapshot, snapshot);
        return snapshot;
    }

    private List<String> faults() {
        return entries().map(GivenEntries::faults).orElse(List.of());
    }

    /** A success that was seen did happen, even if the store has lost the record since. */
    private Instant since(LockSnapshot own) {
        Seen before = requireNonNull(last.get());
        Instant known = before.isRead ? before.snapshot.since() : own.now().minusNanos(nanoTime() - before.atNanos);
        LockRecord.LeasePart lease = own.record().lease();
        return lease == null ? known : requireNonNullElse(lease.succeededAt(), Times.earlier(known, lease.startedAt()));
    }

    private long nanoTime() {
        return store.leases().workers().nanoTime();
    }

    @Override
    public String toString() {
        return name;
    }

    private record Seen(JobSnapshot snapshot, long atNanos, boolean isRead) {}
}
