package io.exclusiveschedule.drills;

import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.History;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Lock;
import io.exclusiveschedule.drills.node.Sabotage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/**
 * One drill on one backend.
 *
 * @param backend the store and the provider
 * @param seed decides the faults
 * @param faults how many
 * @param variants what is drilled beyond the usual
 * @param sabotage what is broken on purpose; normally nothing
 * @param folder emptied, then given the history, the findings, the timeline and each node's log
 * @param classArchive from which nodes start, if {@link #archiveClasses} of this or another drill has made it
 */
record Drill(
        Backend backend,
        long seed,
        int faults,
        Set<Variant> variants,
        Set<Sabotage> sabotage,
        Path folder,
        Path classArchive) {

    /** Longer than the checker's patience with any job. */
    private static final Duration SETTLING = Duration.ofSeconds(60);

    private static final int FAULTS_BETWEEN_SAVES = 100;

    Report run(IntConsumer progress) throws IOException, InterruptedException, SQLException {
        FileSystemUtils.deleteRecursively(folder);
        Files.createDirectories(folder);
        Journal journal = new Journal();
        try (Store store = new Store(backend, variants);
                Cluster cluster = cluster(store, journal)) {
            cluster.start();
            // A tenant that has no receipt yet would owe nothing from before a loss of the store's data.
            Pace.within(SETTLING, () -> isBilledAfter(0, journal));
            injectAll(new FaultInjector(cluster, store, journal), journal, progress);
            settle(cluster, journal);
            cluster.end();
            store.tables.read(journal.now()).forEach(journal::add);
        } finally {
            save(journal);
        }
        Report report = new Report(this, new History(journal.events()));
        report.save();
        return report;
    }

    private void injectAll(FaultInjector injector, Journal journal, IntConsumer progress) throws InterruptedException {
        Map<Boolean, List<Strike>> streams = Strike.plan(seed, faults, backend, variants).stream()
                .collect(Collectors.partitioningBy(strike -> variants.contains(Variant.OVERLAP) && strike.isBrief()));
        AtomicInteger done = new AtomicInteger();
        ExecutorService threads = Executors.newCachedThreadPool();
        CompletionService<Integer> endings = new ExecutorCompletionService<>(threads);
        streams.values()
                .forEach(stream -> endings.submit(() -> {
                    for (Strike strike : stream) {
                        injector.inject(strike);
                        int count = done.incrementAndGet();
                        progress.accept(count);
                        if (count % FAULTS_BETWEEN_SAVES == 0) {
                            save(journal);
                        }
                    }
                    return stream.size();
                }));
        try {
            for (int i = 0; i < streams.size(); i++) {
                endings.take().get();
            }
        } catch (ExecutionException e) {
            throw new IllegalStateException(
                    "Fault " + (done.get() + 1) + " in " + folder + " failed: " + e.getCause(), e);
        } finally {
            threads.shutdownNow();
        }
    }

    /** Makes the archive, which pays only if many nodes start from it. */
    void archiveClasses() throws IOException, InterruptedException, SQLException {
        Files.createDirectories(folder);
        Files.deleteIfExists(classArchive);
        try (Store store = new Store(backend, variants);
                Cluster cluster = cluster(store, new Journal())) {
            cluster.archiveClasses();
        }
    }

    private Cluster cluster(Store store, Journal journal) {
        return new Cluster(store, journal, variants.contains(Variant.MIXED), sabotage, folder, classArchive);
    }

    private static boolean isBilledAfter(long time, Journal journal) {
        return Lock.allOf(Job.BILLING).stream()
                .allMatch(tenant -> journal.hasSince(
                        time,
                        event -> event.kind() == Kind.COMMITTED
                                && event.subject().equals(tenant.toString())
                                && event.tick() >= time));
    }

    private void save(Journal journal) throws IOException {
        Files.write(
                folder.resolve("history.tsv"),
                journal.events().stream()
                        .sorted(Comparator.comparingLong(Event::time))
                        .map(Event::toString)
                        .toList());
    }

    /** Waits until every job and every node works again, or for long enough that the checker can say which does not. */
    private static void settle(Cluster cluster, Journal journal) throws InterruptedException {
        long healed = journal.now();
        List<Node> nodes = cluster.awaitUp(Cluster.SIZE);
        Pace.within(
                SETTLING,
                () -> Stream.of(Job.values())
                                .allMatch(job -> journal.hasSince(
                                        healed,
                                        event -> (event.kind() == Kind.FINISH || event.kind() == Kind.THROW)
                                                && Lock.parse(event.subject()).job() == job))
                        && isBilledAfter(healed, journal)
                        && nodes.stream()
                                .allMatch(node -> journal.hasSince(
                                        healed,
                                        event -> event.kind() == Kind.ANSWER
                                                && event.node().equals(node.name))));
    }
}
