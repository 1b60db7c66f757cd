package io.exclusiveschedule.internal.record;

import io.exclusiveschedule.LockStoreException;

/** A record's state is damaged. That is a fault of one lock and not of the store, and nothing overwrites it. */
public final class UnreadableStateException extends LockStoreException {

    private static final long serialVersionUID = 1L;

    UnreadableStateException(String lock, String part, RuntimeException cause) {
        super(
                "The state in the record of \"" + lock + "\" cannot be read at \""
                        + "%.60s".formatted(part).replaceAll("\\P{Print}", "?")
                        + "\", so nothing runs under that name. Mend the field 'state' in the store, or set it to null",
                cause);
    }
}
