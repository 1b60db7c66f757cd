package io.exclusiveschedule.internal.status;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.lease.ActiveLease;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.lease.Loop;
import io.exclusiveschedule.internal.lease.RunEnd;
import io.exclusiveschedule.internal.lease.RunObserver;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.KeyCounts;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Records;
import io.exclusiveschedule.internal.record.UnreadableStateException;
import io.exclusiveschedule.internal.schedule.Plan;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps on each job's own record a short list of the keys and dynamic names that are worth reading with it. So any node
 * can judge a job without reading all of them.
 *
 * <p>The list only says where to look: how a name stands is always read from its own record. A name gets on the list
 * when it is amiss, and while it runs, since its holder may die. What this
 * misses, a survey of all the job's records finds.
 */
public final class Watchlist implements RunObserver {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveRunner.class);
    /** Of each kind, so that a thousand failures hide neither a pause nor a run. */
    private static final int MOST_LISTED = 20;

    /** Likewise. A record's state is bounded, and a byte can take three there. */
    private static final int MOST_BYTES = 1_000;

    private static final int MOST_NOTICED = 1_000;
    private static final long PACE = Duration.ofSeconds(1).toNanos();
    private static final long SURVEY_PAUSE = Duration.ofMinutes(1).toNanos();

    private final Leases leases;
    private final Function<String, Optional<Plan>> jobs;
    private final Runnable onNews;
    private final Loop loop;
    private final ReentrantLock updating = new ReentrantLock();

    private final Map<String, Set<String>> noticed = new ConcurrentHashMap<>();
    private final Set<String> toSurvey = ConcurrentHashMap.newKeySet();
    private final Map<String, Long> nextSurvey = new ConcurrentHashMap<>();

    /**
     * Observes nothing until it is given to the runner.
     *
     * @param jobs finds a declared job; no list is kept for any other
     * @param onNews is run when a key or name that is amiss has been put on a list
     */
    public Watchlist(Leases leases, Function<String, Optional<Plan>> jobs, Runnable onNews) {
        this.leases = leases;
        this.jobs = jobs;
        this.onNews = onNews;
        this.loop = new Loop(leases.workers(), leases.workers().newPool("watchlist", 1), this::pass);
    }

    @Override
    public void started(ActiveLease lease) {
        if (isName(lease)) {
            notice(lease.spec().job(), lease.name());
        }
    }

    @Override
    public void ended(ActiveLease lease, RunEnd end) {
        // A name that succeeds before its start has been seen to costs the store nothing.
        boolean ranLong = isName(lease) && !noticedIn(lease.spec().job()).remove(lease.name());
        boolean isPart = isName(lease) || lease.key().isPresent();
        if (isPart && (ranLong || lease.foundTrouble() || end.outcome() != Outcome.SUCCEEDED)) {
            notice(lease.spec().job(), lease.name());
        }
        // A round passes over a key that is held back, with no event, and may still succeed.
        KeyCounts keys = end.keys();
        if (keys != null && keys.skipped() > 0) {
            survey(lease.name());
        }
    }

    /** Has the list brought up to date for this key or name within a second. */
    public void notice(String job, String lock) {
        Set<String> locks = noticedIn(job);
        if (locks.size() < MOST_NOTICED) {
            locks.add(lock);
        } else if (!RecordNames.isReserved(lock)) {
            // Keys need none, since their round counts them.
            toSurvey.add(job);
        }
        wakeSoon();
    }

    /** Has the list made anew from all the job's records: in the background, and at most once a minute. */
    public void survey(String job) {
        toSurvey.add(job);
        wakeSoon();
    }

    /** Brings the list up to date now, for these keys or names and for all that this node has noticed. */
    public void update(LockSpec job, Collection<String> locks) {
        Set<String> all = new HashSet<>(locks);
        // A caller must not go on while another thread is still writing what it has noticed.
        updating.lock();
        try {
            Set<String> waiting = noticed.getOrDefault(job.job(), Set.of());
            List.copyOf(waiting).stream().filter(waiting::remove).forEach(all::add);
            if (!all.isEmpty()) {
                write(job, all, false);
            }
        } catch (UnreadableStateException reportedByItsRuns) {
            // The job shows as unknown, whatever its list says.
        } catch (LockStoreException failure) {
            all.forEach(lock -> notice(job.job(), lock));
            throw failure;
        } finally {
            updating.unlock();
        }
    }

    private Set<String> noticedIn(String job) {
        return noticed.computeIfAbsent(job, absent -> ConcurrentHashMap.newKeySet());
    }

    private void wakeSoon() {
        loop.wakeBy(leases.workers().nanoTime() + PACE);
    }

    private void pass() {
        long now = leases.workers().nanoTime();
        for (String name : Set.copyOf(noticed.keySet())) {
            Optional<Plan> job = jobs.apply(name).filter(known -> !leases.isShuttingDown());
            job.ifPresentOrElse(
                    plan -> attempt(name, () -> update(plan.spec(), List.of())), () -> noticed.remove(name));
        }
        for (String name : Set.copyOf(toSurvey)) {
            long due = nextSurvey.getOrDefault(name, now);
            if (due - now > 0) {
                loop.wakeBy(due);
            } else if (toSurvey.remove(name)) {
                nextSurvey.put(name, now + SURVEY_PAUSE);
                if (!attempt(name, () -> jobs.apply(name).ifPresent(this::listAnew))) {
                    survey(name);
                }
            }
        }
    }

    private static boolean attempt(String job, Runnable step) {
        try {
            step.run();
            return true;
        } catch (LockStoreException failure) {
            log.debug("Cannot note the keys or names of \"{}\" that are amiss yet", job, failure);
            return false;
        }
    }

    private void listAnew(Plan plan) {
        String job = plan.spec().job();
        Ledger own = Ledger.in(leases.records().read(List.of(job)), job, job);
        Set<String> found = new HashSet<>();
        leases.records().visit(job, Parts.prefixOf(plan), (record, time) -> {
            StoreSnapshot one = new StoreSnapshot(time, Map.of(record.name(), record));
            if (!worthListing(one, plan.spec(), Set.of(record.name()), own).isEmpty()) {
                found.add(record.name());
            }
            return found.size() < MOST_NOTICED && !leases.isShuttingDown();
        });
        if (!leases.isShuttingDown()) {
            write(plan.spec(), found, true);
        }
    }

    private void write(LockSpec job, Set<String> locks, boolean surveyed) {
        AtomicBoolean news = new AtomicBoolean();
        Records.Change change = leases.records().apply(job.job(), job.job(), (own, now) -> {
            Set<String> names = new HashSet<>(listed(own));
            names.addAll(locks);
            List<LockSnapshot> wanted = worthListing(leases.records().read(names), job, names, own);
            List<String> kept = firstOf(wanted);
            List<String> amiss = wanted.stream()
                    .filter(LockSnapshot::isAmiss)
                    .map(part -> part.record().name())
                    .toList();
            boolean more = !kept.containsAll(amiss);
            boolean hadMore = !surveyed && own.state().has(Fact.WATCHED_MORE);
            if (hadMore && !more && !kept.containsAll(listed(own))) {
                survey(job.job());
            }
            news.set(amiss.stream()
                    .anyMatch(name -> kept.contains(name) && !listed(own).contains(name)));
            return own.with(own.state().with(Fact.WATCHED, kept).with(Fact.WATCHED_MORE, more || hadMore));
        });
        // One that failed again just before this write found itself listed, and so wrote nothing.
        listed(change.before()).stream()
                .filter(lock -> !listed(change.after()).contains(lock))
                .forEach(lock -> notice(job.job(), lock));
        if (news.get()) {
            onNews.run();
        }
    }

    private static List<LockSnapshot> worthListing(StoreSnapshot read, LockSpec job, Set<String> names, Ledger own) {
        return LockSnapshot.allIn(read, job, names).stream()
                .filter(part -> part.countsFor(own))
                .filter(part -> part.isAmiss()
                        || (part.isHeld()
                                && !RecordNames.isReserved(part.record().name())))
                .toList();
    }

    /** In the order of their names, so that the same parts always give the same list, and no write. */
    private static List<String> firstOf(List<LockSnapshot> parts) {
        Map<String, List<String>> byKind = parts.stream()
                .collect(groupingBy(
                        part -> part.record().paused() ? "paused" : part.isAmiss() ? "troubled" : "running",
                        mapping(part -> part.record().name(), toList())));
        return byKind.values().stream()
                .flatMap(names -> {
                    AtomicInteger bytes = new AtomicInteger();
                    return names.stream()
                            .sorted()
                            .limit(MOST_LISTED)
                            .takeWhile(name -> bytes.addAndGet(name.getBytes(UTF_8).length) <= MOST_BYTES);
                })
                .sorted()
                .toList();
    }

    private static List<String> listed(Ledger own) {
        return requireNonNullElse(own.state().get(Fact.WATCHED), List.of());
    }

    private static boolean isName(ActiveLease lease) {
        return lease.key().isEmpty() && !lease.name().equals(lease.spec().job());
    }
}
