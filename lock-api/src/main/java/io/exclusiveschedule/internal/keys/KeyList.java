package io.exclusiveschedule.internal.keys;

import io.exclusiveschedule.LockSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Spliterator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The keys of one round, told apart by their text, in the order in which they were given. */
public final class KeyList {

    public static final int LIMIT = 100_000;

    private static final int MOST_NAMED_FAULTS = 20;

    private final Map<String, Key> byLock = new LinkedHashMap<>();
    private final List<String> faults = new ArrayList<>();
    private List<Key> keys = List.of();
    private int invalid;
    private int position;

    private KeyList() {}

    /**
     * Reads the elements. One that is null or that makes no valid key is counted and named, and the others go on.
     *
     * @param toKey throws for an element that it cannot convert
     * @throws IllegalArgumentException past {@link #LIMIT}
     */
    public static KeyList of(LockSpec job, Spliterator<?> elements, Function<Object, Key> toKey) {
        KeyList list = new KeyList();
        // Asked for one element at a time, a stream would first buffer all that a flatMap gives.
        elements.forEachRemaining(element -> list.add(job, element, toKey));
        list.keys = List.copyOf(list.byLock.values());
        list.byLock.clear();
        return list;
    }

    private void add(LockSpec job, @Nullable Object element, Function<Object, Key> toKey) {
        position++;
        try {
            if (element == null) {
                throw new IllegalArgumentException("It is null: leave it out of the list");
            }
            Key key = toKey.apply(element);
            byLock.putIfAbsent(job.withKey(key.text).name(), key);
        } catch (RuntimeException fault) {
            if (invalid++ < MOST_NAMED_FAULTS) {
                faults.add("Element " + position + " of the list is no key. " + fault.getMessage());
            }
        }
        // Duplicates count once, but an endless stream of them must end too.
        if (byLock.size() + invalid > LIMIT || position > 10 * LIMIT) {
            throw new IllegalArgumentException("\"" + job.job() + "\" has more than " + LIMIT
                    + " keys. Group them, so that one key stands for a range or a shard");
        }
    }

    public List<Key> keys() {
        return keys;
    }

    /** How many elements made no key. */
    public int invalid() {
        return invalid;
    }

    /** What is wrong with the first few of them. */
    public List<String> faults() {
        return List.copyOf(faults);
    }

    /**
     * One key.
     *
     * @param value what the job's method is given
     */
    public record Key(String text, Object value) {}
}
