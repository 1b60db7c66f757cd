package io.exclusiveschedule;

import static java.nio.charset.StandardCharsets.UTF_8;

/** What a checkpoint may be. */
final class Checkpoints {

    private static final int MOST_BYTES = 4_000;

    private Checkpoints() {}

    /** Throws unless every database can keep the text as it is. */
    static String checked(String name, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        if (bytes.length > MOST_BYTES) {
            throw new IllegalArgumentException("The checkpoint of \"" + name.strip() + "\" has " + bytes.length
                    + " bytes, and may have " + MOST_BYTES + ": keep only a position in it, such as the last id");
        }
        if (text.indexOf(0) >= 0 || !new String(bytes, UTF_8).equals(text)) {
            throw new IllegalArgumentException(
                    "The checkpoint of \"" + name.strip()
                            + "\" has a NUL or half a surrogate pair, which not every database keeps: encode it, in Base64 for instance");
        }
        return text;
    }
}
