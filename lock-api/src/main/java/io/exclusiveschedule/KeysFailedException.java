package io.exclusiveschedule;

import java.util.List;

/** Why a round failed. Each key's own exception was reported on the node that ran it. */
public final class KeysFailedException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final String[] keys;

    /** An exception without a stack, which would show only the library. */
    public KeysFailedException(String message, List<String> keys) {
        super(message, null, false, false);
        this.keys = keys.toArray(String[]::new);
    }

    /** The first ten keys that did not succeed. */
    public List<String> keys() {
        return List.of(keys);
    }
}
