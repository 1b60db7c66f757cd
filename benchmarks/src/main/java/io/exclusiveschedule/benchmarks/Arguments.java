package io.exclusiveschedule.benchmarks;

import java.nio.file.Path;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the command line asks for. */
record Arguments(Plan plan, Set<Store> stores, Set<Workload> workloads, Map<Store, String> addresses, Path out) {

    static final String USAGE = """
            Usage: scripts/bench [options]

              --quick            far shorter than the full 25 minutes, with wider error bars and little warm-up
              --only LIST        a part of the run: stores, workloads or both, with commas between.
                                 Its results replace their part of those that are in the folder
                                   stores:    postgresql, mariadb, h2, redis, mongodb
                                   workloads: cycle, refusal, contention, renewal, aspect, hold, limit, keys, scale,
                                              receipts, calls, backlog, progress, history, virtual
              --out FOLDER       for results.json, results.md, details.md, chart.svg and run.log (benchmarks/target/results)

            Your own servers, instead of ones started for the run. Without --only, only these are measured.

              --postgresql 'jdbc:postgresql://host/db?user=me&password=secret'
              --mariadb    'jdbc:mariadb://host/db?user=me&password=secret'
              --h2         'jdbc:h2:tcp://host/db;USER=me;PASSWORD=secret'
              --redis      'redis://me:secret@host:6379/0'
              --mongodb    'mongodb://me:secret@host/db'
            """;

    /** Throws {@link IllegalArgumentException} with the cure. */
    static Arguments parse(List<String> words, Path defaultOut) {
        Plan plan = Plan.FULL;
        Set<Store> stores = EnumSet.noneOf(Store.class);
        Set<Workload> workloads = EnumSet.noneOf(Workload.class);
        Map<Store, String> addresses = new EnumMap<>(Store.class);
        Path out = defaultOut;
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            String[] option = rest.next().split("=", 2);
            String name = option[0].toLowerCase(Locale.ROOT);
            switch (name) {
                case "--quick" -> plan = Plan.QUICK;
                case "--only" -> select(value(option, rest), stores, workloads);
                case "--out" -> out = Path.of(value(option, rest));
                case "--postgresql", "--postgres", "--mariadb", "--h2", "--redis", "--mongodb", "--mongo" -> {
                    Store store = named(Store.values(), name.substring(2)).orElseThrow();
                    if (addresses.put(store, checkedAddress(store, value(option, rest))) != null) {
                        throw new IllegalArgumentException(name + " is given twice: give one address for a store");
                    }
                }
                // A stray word may be an address with its password.
                default ->
                    throw new IllegalArgumentException(
                            (name.startsWith("-") ? "Unknown option " + name : "A value has no option before it")
                                    + ": see --help");
            }
        }
        if (stores.isEmpty()) {
            stores.addAll(addresses.isEmpty() ? List.of(Store.values()) : addresses.keySet());
        }
        if (workloads.contains(Workload.ASPECT) || workloads.contains(Workload.VIRTUAL)) {
            stores.add(Store.MEMORY);
        }
        if (plan.mostLeases() == 0 && workloads.contains(Workload.LIMIT)) {
            throw new IllegalArgumentException("--quick does not search for the limit: leave out one or the other");
        }
        if (workloads.isEmpty()) {
            workloads.addAll(List.of(Workload.values()));
        }
        if (plan.mostLeases() == 0) {
            workloads.remove(Workload.LIMIT);
        }
        stores.removeIf(store ->
                workloads.stream().allMatch(workload -> workload.lineUp(store).isEmpty()));
        if (stores.isEmpty()) {
            throw new IllegalArgumentException(
                    "--only leaves nothing to measure: limit applies to redis alone, and keys, scale, receipts, calls, backlog, progress and history to postgresql");
        }
        return new Arguments(plan, stores, workloads, addresses, out);
    }

    private static String value(String[] option, Iterator<String> rest) {
        String value = option.length == 2 ? option[1] : rest.hasNext() ? rest.next() : "";
        if (value.isBlank() || value.startsWith("--")) {
            throw new IllegalArgumentException(option[0] + " needs a value: see --help");
        }
        return value.strip();
    }

    private static void select(String list, Set<Store> stores, Set<Workload> workloads) {
        for (String word : list.split("[,\\s]+", 0)) {
            Optional<Store> store = named(Store.values(), word);
            if (store.isPresent()) {
                stores.add(store.get());
            } else {
                workloads.add(named(Workload.values(), word)
                        .orElseThrow(() -> new IllegalArgumentException("--only has \"" + word
                                + "\", which is no store or workload: use postgresql, mariadb, h2, redis, mongodb, "
                                + Stream.of(Workload.values())
                                        .map(Workload::word)
                                        .collect(Collectors.joining(", ")))));
            }
        }
    }

    private static <E extends Enum<E>> Optional<E> named(E[] values, String word) {
        String name =
                Map.of("postgres", "postgresql", "mongo", "mongodb").getOrDefault(word.toLowerCase(Locale.ROOT), word);
        return Stream.of(values)
                .filter(value -> value.name().equalsIgnoreCase(name))
                .findFirst();
    }

    private static String checkedAddress(Store store, String address) {
        String name = store.name().toLowerCase(Locale.ROOT);
        if (store == Store.REDIS) {
            String url = address.contains("://") ? address : "redis://" + address;
            if (!url.matches("rediss?://\\S+")) {
                throw new IllegalArgumentException(
                        "--redis takes one server: write redis://host:6379, or rediss:// for TLS");
            }
            return url;
        }
        if (store == Store.MONGODB) {
            if (!address.matches("mongodb(\\+srv)?://\\S+")) {
                throw new IllegalArgumentException(
                        "--mongodb takes a connection string: write mongodb://host:27017/db");
            }
            return address;
        }
        // Each JVM of a run would have an embedded H2 to itself, without the tables.
        String start = store == Store.H2 ? "jdbc:h2:tcp://" : "jdbc:" + name + ":";
        if (!address.startsWith(start)) {
            throw new IllegalArgumentException(
                    "--" + name + " takes a JDBC URL that begins with " + start + ": see --help");
        }
        return address;
    }
}
