package io.exclusiveschedule;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Part of a job's records. */
public final class RecordPage {

    private final StoreSnapshot snapshot;
    private final @Nullable String next;

    private RecordPage(StoreSnapshot snapshot, @Nullable String next) {
        this.snapshot = snapshot;
        this.next = next;
    }

    /**
     * A page.
     *
     * @param next the cursor of the following page, or null if this is the last
     */
    public static RecordPage of(StoreSnapshot snapshot, @Nullable String next) {
        return new RecordPage(snapshot, next);
    }

    /** The records, and the store's time. A page may be short or empty without being the last. */
    public StoreSnapshot snapshot() {
        return snapshot;
    }

    /** The cursor of the following page; empty after the last. */
    public Optional<String> next() {
        return Optional.ofNullable(next);
    }
}
