package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.LockStoreException;

/** A failure that no retry cures. The message says what does. */
final class SetUpException extends LockStoreException {

    private static final long serialVersionUID = 1L;

    SetUpException(String message) {
        super(message);
    }

    SetUpException(String message, Throwable cause) {
        super(message, cause);
    }
}
