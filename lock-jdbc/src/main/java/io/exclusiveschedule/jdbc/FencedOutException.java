package io.exclusiveschedule.jdbc;

/**
 * The fence refused a commit, and the transaction was rolled back. The job should end: it no longer holds its lock.
 *
 * <p>This is no {@code TransactionException} on purpose, because Spring does not roll back after one of those.
 */
public final class FencedOutException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    FencedOutException(String message) {
        super(message);
    }
}
