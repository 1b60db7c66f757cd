package io.exclusiveschedule;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * The names of the records that the library keeps beside a job's own. They are stored data, and never change.
 *
 * <p>Each begins with a blank, which no user's name may. A part that reaches its limit is cut and ends in a hash, and
 * then has exactly the limit's length, which no uncut part has.
 */
public final class RecordNames {

    private static final int NAME_LIMIT = 200;
    private static final int JOB_LIMIT = 90;
    private static final int HASH_BYTES = 16;

    private RecordNames() {}

    /** Whether this is the name of a key's record or another of the library's, and not one that a user chose. */
    public static boolean isReserved(String name) {
        return name.startsWith(" ");
    }

    /** What the names of all of a job's keys begin with, and no others. */
    public static String keyPrefix(String job) {
        return " key:" + within(JOB_LIMIT, job.replace("%", "%25").replace("/", "%2F")) + "/";
    }

    /** The record of one key, such as {@code " key:billing/acme"}. */
    public static String ofKey(String job, String key) {
        return within(NAME_LIMIT, keyPrefix(job) + key);
    }

    /** A further record of the library's own, such as {@code " slot:1/billing"}. */
    public static String reserved(String kind, String name) {
        return within(NAME_LIMIT, " " + kind + ":" + name);
    }

    /** 32 hexadecimal digits that stand for the text: the start of the SHA-256 of its UTF-8. */
    public static String hash(String text) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)), 0, HASH_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }

    private static String within(int limit, String text) {
        if (text.codePointCount(0, text.length()) < limit) {
            return text;
        }
        return text.substring(0, text.offsetByCodePoints(0, limit - 2 * HASH_BYTES - 1)) + "~" + hash(text);
    }
}
