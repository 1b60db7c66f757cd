package io.exclusiveschedule.spring.internal.operate;

import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.spring.internal.runtime.Store;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Why an operation does not do what it was asked, with the HTTP status that says so. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int LONGEST_QUOTE = 200;

    private final int status;

    private Refusal(int status, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.status = status;
    }

    static Refusal badRequest(String message) {
        return new Refusal(400, message, null);
    }

    static Refusal badCursor(String cursor) {
        return badRequest("cursor = " + quoted(cursor) + " is not from this list. Use the nextCursor of its last page");
    }

    static Refusal notFound(String message) {
        return new Refusal(404, message, null);
    }

    static Refusal conflict(String message) {
        return new Refusal(409, message, null);
    }

    static Refusal failed(String message, @Nullable Throwable cause) {
        return new Refusal(500, message, cause);
    }

    static Refusal unsupported(String message) {
        return new Refusal(501, message, null);
    }

    static Refusal tryAgain(String message) {
        return new Refusal(503, message, null);
    }

    /** Does an operation, and turns a failure of its calls to the store into the advice to try again. */
    public static <T> T ifStoreFails(Store store, Supplier<T> operation) {
        try {
            return operation.get();
        } catch (Refusal refusal) {
            throw refusal;
        } catch (RuntimeException failure) {
            throw new Refusal(503, "The lock store " + store.provider() + " failed: " + failure.getMessage(), failure);
        }
    }

    static <T> T ifBadCursor(@Nullable String cursor, Supplier<T> read) {
        try {
            return read.get();
        } catch (IllegalArgumentException invalid) {
            throw cursor == null ? invalid : badCursor(cursor);
        }
    }

    /** Runs code that checks a caller's value, and passes its complaint on. */
    static <T> T ifInvalid(Supplier<T> check) {
        try {
            return check.get();
        } catch (IllegalArgumentException invalid) {
            throw badRequest(String.valueOf(invalid.getMessage()));
        }
    }

    /** A caller's text, cut short and on one line. */
    static String quoted(String text) {
        return "\"" + shortened(text, LONGEST_QUOTE) + "\"";
    }

    static String shortened(String text, int limit) {
        boolean whole = text.codePointCount(0, text.length()) <= limit;
        String head = whole ? text : text.substring(0, text.offsetByCodePoints(0, limit - 3)) + "...";
        return head.replaceAll("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}]", "?");
    }

    public int status() {
        return status;
    }

    /** As {@link #forJava}, for an operation whose arguments may be at fault. */
    public RuntimeException forJavaArguments() {
        return status == 400 || status == 404 ? new IllegalArgumentException(getMessage()) : forJava();
    }

    /** The same, as a caller in Java expects it. */
    public RuntimeException forJava() {
        String message = String.valueOf(getMessage());

        return status == 503 && getCause() != null
                ? new LockStoreException(message, getCause())
                : new IllegalStateException(message, getCause());
    }
}
