package io.exclusiveschedule.internal.status;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.lease.ActiveLease;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.lease.Loop;
import io.exclusiveschedule.internal.lease.RunObserver;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.KeyCounts;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Records;
import io.exclusiveschedule.internal.record.Times;
import io.exclusiveschedule.internal.record.Trouble;
import io.exclusiveschedule.internal.schedule.Plan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps on each job's own record a short list of the keys and dynamic names that are worth reading with it. So any node
 * can judge a job without reading all of them.
 *
 * <p>The list only says where to look: how a name stands is always read from its own record. A name gets on the list
 * when it is troubled, paused or held back, and when it has run for a second, since its holder may die. What this
 * misses, a survey of all the job's records finds.
 */
public final class Watchlist implements RunObserver {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveRunner.class);
    private static final int MOST_LISTED = 20;

    /** A record's state is bounded, and a character can take twelve there. */
    private static final int MOST_BYTES = 3_000;

    private static final int MOST_NOTICED = 1_000;
    private static final long PACE = Duration.ofSeconds(1).toNanos();
    private static final long SURVEY_PAUSE = Duration.ofMinutes(10).toNanos();

    private final Leases leases;
    private final Function<String, Optional<Plan>> jobs;
    private final Consumer<String> onChange;
    private final Loop loop;
    private final Map<ActiveLease, Long> young = new ConcurrentHashMap<>();
    private final Map<String, Set<String>> noticed = new ConcurrentHashMap<>();
    private final Set<String> toSurvey = ConcurrentHashMap.newKeySet();
    private final Map<String, Long> surveyedAt = new ConcurrentHashMap<>();

    /**
     * Observes nothing until it is given to the runner.
     *
     * @param jobs finds a declared job; no list is kept for any other
     * @param onChange is told the job whose list has been written
     */
    public Watchlist(Leases leases, Function<String, Optional<Plan>> jobs, Consumer<String> onChange) {
        this.leases = leases;
        this.jobs = jobs;
        this.onChange = onChange;
        this.loop = new Loop(leases.workers(), leases.workers().newPool("watchlist", 1), this::pass);
    }

    /** Whether a part says anything of its job. A key that the latest round has not run may have left the list. */
    static boolean counts(LockSnapshot part, Ledger job) {
        if (part.ledger().isUnscheduled()) {
            return false;
        }
        return !RecordNames.isReserved(part.record().name())
                || part.record().paused()
                || part.silence().isPresent()
                || !Times.later(
                                part.ledger().state().time(Fact.TRIED_AT),
                                part.ledger().tick())
                        .isBefore(job.state().time(Fact.TICK))
                || requireNonNullElse(job.state().get(Fact.FAILED_KEYS), List.of())
                        .contains(part.name());
    }

    @Override
    public void started(ActiveLease lease) {
        if (isPart(lease) && lease.key().isEmpty()) {
            young.put(lease, leases.workers().nanoTime());
            wakeSoon();
        }
    }

    @Override
    public void ended(ActiveLease lease, RunEnd end) {
        boolean ranLong = isPart(lease) && lease.key().isEmpty() && young.remove(lease) == null;
        if (isPart(lease) && (ranLong || lease.foundTrouble() || Trouble.isTrouble(end.outcome()))) {
            notice(lease.spec().job(), lease.name());
        }
        // A round passes over a key that is held back, with no event, and may still succeed.
        KeyCounts keys = end.keys();
        Long last = keys == null ? null : surveyedAt.get(lease.name());
        if (keys != null
                && keys.skipped() > 0
                && (last == null || leases.workers().nanoTime() - last > SURVEY_PAUSE)) {
            survey(lease.name());
        }
    }

    /** Has the list brought up to date for this key or name within a second. */
    public void notice(String job, String lock) {
        noticed.compute(job, (name, locks) -> {
            Set<String> more = locks == null ? new HashSet<>() : locks;
            if (more.size() < MOST_NOTICED) {
                more.add(lock);
            } else if (!RecordNames.isReserved(lock)) {
                // Keys need none, since their round counts them.
                toSurvey.add(job);
            }
            return more;
        });
        wakeSoon();
    }

    /** Has the list made anew from all the job's records, in the background. */
    public void survey(String job) {
        toSurvey.add(job);
        wakeSoon();
    }

    /** Brings the list up to date for these keys or names now. */
    public void update(LockSpec job, Collection<String> locks) {
        update(job, locks, false);
    }

    private void wakeSoon() {
        loop.wakeBy(leases.workers().nanoTime() + PACE);
    }

    private void pass() {
        long now = leases.workers().nanoTime();
        young.forEach((lease, began) -> {
            if (now - began < PACE) {
                wakeSoon();
            } else if (young.remove(lease) != null) {
                notice(lease.spec().job(), lease.name());
            }
        });
        for (String name : Stream.concat(noticed.keySet().stream(), toSurvey.stream())
                .distinct()
                .toList()) {
            Set<String> locks = requireNonNullElse(noticed.remove(name), Set.of());
            boolean survey = toSurvey.remove(name);
            try {
                jobs.apply(name).filter(job -> !leases.isShuttingDown()).ifPresent(job -> {
                    if (survey) {
                        update(job.spec(), amissAmongAll(job), true);
                    }
                    update(job.spec(), locks, false);
                });
            } catch (LockStoreException failure) {
                log.debug("Cannot note the troubled keys or names of \"{}\" yet", name, failure);
                locks.forEach(lock -> notice(name, lock));
                if (survey) {
                    survey(name);
                }
            }
        }
    }

    /** More than the list holds, if there are that many. */
    private List<String> amissAmongAll(Plan plan) {
        LockSpec job = plan.spec();
        surveyedAt.put(job.job(), leases.workers().nanoTime());
        Ledger own = Ledger.in(leases.records().read(List.of(job.job())), job.job(), job.job());
        List<LockSnapshot> found = new ArrayList<>();
        leases.records().visit(job.job(), Parts.prefixOf(plan), (record, now) -> {
            StoreSnapshot one = new StoreSnapshot(now, Map.of(record.name(), record));
            found.addAll(worthListing(LockSnapshot.allIn(one, job, one.records().keySet()), own));
            return found.size() < MOST_NOTICED && !leases.isShuttingDown();
        });
        return found.stream().map(part -> part.record().name()).toList();
    }

    private void update(LockSpec job, Collection<String> locks, boolean surveyed) {
        if (locks.isEmpty() && !surveyed) {
            return;
        }
        Records.Change change = leases.records().apply(job.job(), job.job(), (own, now) -> {
            Set<String> names = new HashSet<>(listed(own));
            names.addAll(locks);
            List<LockSnapshot> wanted =
                    worthListing(LockSnapshot.allIn(leases.records().read(names), job, names), own);
            List<String> kept = firstOf(wanted);
            boolean more = wanted.stream().skip(kept.size()).anyMatch(LockSnapshot::isAmiss);
            boolean hadMore = !surveyed && own.state().has(Fact.WATCHED_MORE);
            if (hadMore && !more && !kept.containsAll(listed(own))) {
                survey(job.job());
            }
            return own.with(own.state().with(Fact.WATCHED, kept).with(Fact.WATCHED_MORE, more || hadMore));
        });
        if (change.happened()) {
            // One that failed again just before this write found itself listed, and so wrote nothing.
            listed(change.before()).stream()
                    .filter(lock -> !listed(change.after()).contains(lock))
                    .forEach(lock -> notice(job.job(), lock));
            onChange.accept(job.job());
        }
    }

    private static List<LockSnapshot> worthListing(List<LockSnapshot> parts, Ledger own) {
        return parts.stream()
                .filter(part -> counts(part, own))
                .filter(part -> part.isAmiss()
                        || (part.isHeld()
                                && !RecordNames.isReserved(part.record().name())))
                .sorted(LockSnapshot.WORST_FIRST)
                .toList();
    }

    private static List<String> firstOf(List<LockSnapshot> parts) {
        AtomicInteger bytes = new AtomicInteger();
        return parts.stream()
                .limit(MOST_LISTED)
                .map(part -> part.record().name())
                .takeWhile(name -> bytes.addAndGet(name.getBytes(UTF_8).length) <= MOST_BYTES)
                .toList();
    }

    private static List<String> listed(Ledger own) {
        return requireNonNullElse(own.state().get(Fact.WATCHED), List.of());
    }

    private static boolean isPart(ActiveLease lease) {
        return !lease.name().equals(lease.spec().job());
    }
}
