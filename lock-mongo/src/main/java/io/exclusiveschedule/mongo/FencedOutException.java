package io.exclusiveschedule.mongo;

/**
 * The {@link MongoFence} refused a commit, and the transaction was rolled back. The job should end.
 *
 * <p>It is neither a {@code TransactionException}, after which Spring would not roll back, nor a transient failure,
 * which a caller might try again.
 */
public final class FencedOutException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    FencedOutException(String message) {
        super(message);
    }
}
