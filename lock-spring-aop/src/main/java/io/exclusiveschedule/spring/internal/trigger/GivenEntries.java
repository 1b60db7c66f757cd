package io.exclusiveschedule.spring.internal.trigger;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.internal.schedule.Dispatcher;
import io.exclusiveschedule.internal.schedule.Plan;
import io.exclusiveschedule.internal.schedule.StorePoller;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.internal.runtime.Store;
import io.exclusiveschedule.spring.internal.runtime.Tick;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.support.PeriodicTrigger;

/**
 * The job of {@code scheduleAll}. It keeps a {@link GivenJob} for each entry of the user's map, under a dynamic name,
 * and runs nothing itself.
 */
public final class GivenEntries extends GivenHost {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);
    private static final int MOST_ENTRIES = 10_000;
    private static final int MOST_NAMED_FAULTS = 20;
    private static final Duration READ_INTERVAL = Duration.ofSeconds(30);
    private static final Duration FRESH_FOR = Duration.ofSeconds(1);

    private final Store store;
    private final BooleanSupplier condition;
    private final SourceReader reader;
    private final StorePoller.Subscription clock;

    /** By the name of the lock. Only a reading changes it. */
    private final Map<String, Entry> entries = new ConcurrentHashMap<>();

    private volatile Given given;
    private volatile @Nullable TaskScheduler scheduler;
    private volatile List<String> faults = List.of();

    /** The arguments of the call. */
    record Given(LockSpec spec, Supplier<Map<String, Trigger>> source, Consumer<String> task) {}

    private record Entry(Trigger trigger, GivenJob job) {}

    GivenEntries(Given given, Store store, BooleanSupplier condition) {
        if (given.spec.everyTick()) {
            throw new IllegalArgumentException("\"" + given.spec.job() + "\" cannot be scheduled: scheduleAll does"
                    + " not take everyTick. Leave it out and go by Lease.window(), or use schedule for each entry");
        }
        this.given = given;
        this.store = store;
        this.condition = condition;
        this.reader = new SourceReader(name(), store.leases().workers(), this::read);
        // The poller is the clock of all background reading, and rests while the context is stopped.
        this.clock = store.scheduler()
                .poller()
                .subscribe(() -> new StorePoller.Reading(
                        List.of(), (nothing, time) -> reader.readSoon(), failure -> reader.readSoon()));
    }

    /** The lock of the entry with this key. */
    public String lockOf(String key) {
        return name() + "/" + key;
    }

    /** The entry that has this lock, by a reading of the source that is made now. */
    public Optional<RunningJob> find(String lock) {
        reader.awaitYoungerThan(Duration.ZERO);
        return Optional.ofNullable(entries.get(lock)).map(Entry::job);
    }

    /** What the entry with this lock was told to do, as of the last reading. */
    public Optional<Plan> planOf(String lock) {
        return Optional.ofNullable(entries.get(lock))
                .map(Entry::job)
                .map(job -> new Plan(
                        job.spec(),
                        job.kind(),
                        job.schedules(),
                        null,
                        store.provider().recordsEveryTick()));
    }

    /** As of the last reading. */
    public Stream<RunningJob> all() {
        return entries.values().stream().map(Entry::job);
    }

    /** What the last reading found wrong with the source or its entries, in an order that all nodes share. */
    List<String> faults() {
        return faults;
    }

    @Override
    void startOn(TaskScheduler taskScheduler) {
        scheduler = taskScheduler;
        Dispatcher unused = dispatcher();
        clock.every(READ_INTERVAL);
        reader.readSoon();
    }

    @Override
    boolean absorb(GivenHost other) {
        if (!isLive() || !(other instanceof GivenEntries next)) {
            return false;
        }
        given = next.given;
        reader.readSoon();
        return true;
    }

    @Override
    public void cancel() {
        super.cancel();
        clock.cancel();
        all().forEach(RunningJob::cancel);
    }

    private void read() {
        TaskScheduler running = scheduler;
        if (running == null || !isLive()) {
            return;
        }
        Set<String> found = new LinkedHashSet<>();
        try {
            follow(new LinkedHashMap<>(requireNonNull(given.source.get(), "It gave null: give a map")), running, found);
        } catch (RuntimeException | Error failure) {
            // An exception's message may hold data, so only the log gets it.
            String fault =
                    "Its source failed with " + failure.getClass().getSimpleName() + ", so the last list stands.";
            if (!faults.contains(fault)) {
                log.error("\"{}\": {}", name(), fault, failure);
            }
            faults = List.of(fault);
            return;
        }
        Set<String> known = Set.copyOf(faults);
        List<String> news =
                found.stream().filter(fault -> !known.contains(fault)).toList();
        news.stream().limit(MOST_NAMED_FAULTS).forEach(fault -> log.error("{}", fault.replaceAll("\\p{Cc}", "?")));
        if (news.size() > MOST_NAMED_FAULTS) {
            log.error("{} more entries of \"{}\" do not run", news.size() - MOST_NAMED_FAULTS, name());
        }
        faults = found.stream().sorted().toList();
        if (!isLive()) {
            all().forEach(RunningJob::cancel);
        }
    }

    private void follow(Map<String, Trigger> listed, TaskScheduler running, Set<String> found) {
        LockSpec spec = spec();
        Set<String> locks = listed.keySet().stream().map(this::lockOf).collect(Collectors.toSet());
        store.scheduler().sweeper().sweepEntries(spec, lockOf(""), locks);
        entries.keySet().stream().filter(lock -> !locks.contains(lock)).forEach(this::drop);
        listed.forEach((key, trigger) -> {
            try {
                keep(spec, key, trigger, running);
            } catch (RuntimeException fault) {
                drop(lockOf(key));
                found.add(
                        "The entry \"%.200s\" of \"%s\" does not run. %s.".formatted(key, name(), fault.getMessage()));
            }
        });
    }

    private void keep(LockSpec job, String key, Trigger trigger, TaskScheduler running) {
        LockSpec spec = job.withDynamicName(lockOf(requireNonNull(key, "Its key is null: give it one")));
        requireNonNull(trigger, "Its trigger is null: give one, or leave the entry out");
        Entry known = entries.get(spec.name());
        if (known == null && entries.size() >= MOST_ENTRIES) {
            throw new IllegalArgumentException(
                    "The job has its " + MOST_ENTRIES + " entries: share them among several");
        }
        // Parsing them all at each reading would be slow. A periodic trigger can be changed in place.
        if (known != null
                && !(trigger instanceof PeriodicTrigger)
                && known.trigger.equals(trigger)
                && known.job.spec().equals(spec)) {
            return;
        }
        GivenJob next = new GivenJob(
                spec,
                trigger,
                () -> given.task.accept(key),
                store,
                condition,
                () -> reader.awaitYoungerThan(FRESH_FOR));
        if (known != null && known.job.absorb(next)) {
            entries.put(spec.name(), new Entry(trigger, known.job));
            return;
        }
        Optional.ofNullable(entries.put(spec.name(), new Entry(trigger, next))).ifPresent(old -> old.job.cancel());
        next.startOn(running);
    }

    private void drop(String lock) {
        Entry gone = entries.remove(lock);
        if (gone != null) {
            gone.job.cancel();
            store.scheduler().sweeper().unschedule(gone.job.spec(), () -> !entries.containsKey(lock));
        }
    }

    @Override
    public String name() {
        return spec().job();
    }

    @Override
    public Store store() {
        return store;
    }

    @Override
    public LockSpec spec() {
        return given.spec;
    }

    @Override
    Plan.Kind kind() {
        return Plan.Kind.DYNAMIC;
    }

    @Override
    public void deliver(Tick tick) {
        throw new IllegalStateException("Only the entries of \"" + name() + "\" can run");
    }

    @Override
    @Nullable
    TaskScheduler scheduler() {
        return scheduler;
    }

    @Override
    Runnable asOwnTask(Runnable work) {
        return work;
    }

    @Override
    Dispatcher newDispatcher() {
        return store.scheduler().register(spec(), kind(), null, this);
    }
}
