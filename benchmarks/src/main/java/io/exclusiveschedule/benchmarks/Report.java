package io.exclusiveschedule.benchmarks;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;

/** All that a run found; {@code results.json} is this record. */
record Report(
        Plan plan,
        String machine,
        Map<Store, String> servers,
        List<Timing> timings,
        List<Hold> holds,
        List<Limit> limits,
        Map<Workload, List<Finding>> findings,
        List<String> failures) {

    static Report empty(Plan plan) {
        return new Report(
                plan,
                describeMachine(),
                new EnumMap<>(Store.class),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new EnumMap<>(Workload.class),
                new ArrayList<>());
    }

    /** Takes over what an earlier run of the same plan on this machine found, except for what is measured again. */
    void keep(Report earlier, Set<Workload> workloads, Set<Store> stores) {
        if (!earlier.plan.equals(plan) || !earlier.machine.equals(machine)) {
            return;
        }
        BiPredicate<Workload, Store> again = (workload, store) -> workloads.contains(workload)
                && stores.contains(store)
                && !workload.lineUp(store).isEmpty();
        servers.putAll(earlier.servers);
        timings.addAll(earlier.timings);
        timings.removeIf(timing -> again.test(timing.workload(), timing.store()));
        holds.addAll(earlier.holds);
        holds.removeIf(hold -> again.test(Workload.HOLD, hold.store()));
        limits.addAll(again.test(Workload.LIMIT, Store.REDIS) ? List.of() : earlier.limits);
        findings.putAll(earlier.findings);
        findings.keySet().removeIf(workload -> stores.stream().anyMatch(store -> again.test(workload, store)));
    }

    /** The timings by heading and then by store, fastest first. */
    Map<String, Map<Store, List<Timing>>> ranked() {
        Map<String, Map<Store, List<Timing>>> ranked = new LinkedHashMap<>();
        timings.stream()
                .sorted(Comparator.comparing(Timing::workload)
                        .thenComparing(Timing::leases)
                        .thenComparing(Timing::micros))
                .forEach(timing -> ranked.computeIfAbsent(timing.heading(), heading -> new EnumMap<>(Store.class))
                        .computeIfAbsent(timing.store(), store -> new ArrayList<>())
                        .add(timing));
        return ranked;
    }

    /** The time of another contender in the same measurement. */
    Optional<Double> microsOf(Contender other, Timing beside) {
        return timings.stream()
                .filter(timing -> timing.contender() == other
                        && timing.store() == beside.store()
                        && timing.heading().equals(beside.heading()))
                .map(Timing::micros)
                .findFirst();
    }

    /** For a backend that also holds a library's lock: its time over that of the lock alone. */
    Optional<Double> timeAgainstBareLock(Timing timing) {
        return timing.contender()
                .bareLock()
                .flatMap(bare -> microsOf(bare, timing))
                .map(bare -> timing.micros() / bare);
    }

    /** Above 1 is faster than ShedLock. */
    Optional<Double> rateAgainstShedLock(Timing timing) {
        return microsOf(Contender.SHEDLOCK, timing).map(theirs -> theirs / timing.micros());
    }

    private static String describeMachine() {
        return Runtime.getRuntime().availableProcessors() + " processors, " + System.getProperty("os.name") + " "
                + System.getProperty("os.arch") + ", Java " + System.getProperty("java.version");
    }
}
