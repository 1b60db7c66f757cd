package io.exclusiveschedule.jdbc;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Cuts long lists into batches whose statements come in a few fixed shapes, so that prepared ones are used again. */
final class Batches {

    private Batches() {}

    static <T> List<List<T>> of(List<T> all, int size) {
        List<List<T>> batches = new ArrayList<>();
        for (int from = 0; from < all.size(); from += size) {
            batches.add(all.subList(from, Math.min(all.size(), from + size)));
        }
        return batches;
    }

    /**
     * Batches in which no name occurs twice. Each is in the order of the primary key, so that two statements that lock
     * their rows in turn never deadlock.
     */
    static <T> List<List<T>> byName(List<T> all, Function<T, String> name, int size) {
        if (all.size() <= 1) {
            return of(all, size);
        }
        Map<byte[], T> firsts = new TreeMap<>(Arrays::compareUnsigned);
        List<T> repeated = new ArrayList<>();
        for (T item : all) {
            if (firsts.putIfAbsent(name.apply(item).getBytes(StandardCharsets.UTF_8), item) != null) {
                repeated.add(item);
            }
        }
        List<List<T>> batches = of(List.copyOf(firsts.values()), size);
        batches.addAll(byName(repeated, name, size));
        return batches;
    }

    /** Repeats the last item until the size is a power of two. */
    static <T> List<T> padded(List<T> batch) {
        List<T> padded = new ArrayList<>(batch);
        while (Integer.bitCount(padded.size()) > 1) {
            padded.add(batch.get(batch.size() - 1));
        }
        return padded;
    }

    static String placeholders(String placeholder, List<?> values) {
        return "(" + String.join(", ", Collections.nCopies(values.size(), placeholder)) + ")";
    }
}
