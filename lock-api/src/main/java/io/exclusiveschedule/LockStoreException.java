package io.exclusiveschedule;

import org.jspecify.annotations.Nullable;

/** A store failed or did not answer. The step may or may not have been applied. */
public class LockStoreException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    /** A failure that the provider found itself. */
    public LockStoreException(String message) {
        super(message);
    }

    /** A failure of the store's client. */
    public LockStoreException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
