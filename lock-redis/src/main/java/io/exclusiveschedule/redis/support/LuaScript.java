package io.exclusiveschedule.redis.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.Firing;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** The scripts that keep the record. Each file says what it takes and answers; every answer is a list of texts. */
public enum LuaScript {
    /** Grants or refuses a lease. */
    ACQUIRE("acquire.lua"),
    /** Extends many leases. */
    RENEW("renew.lua"),
    /** Ends a lease. */
    RELEASE("release.lua"),
    /** Pauses, resumes, asks to stop, enables catching up. */
    CONTROL("control.lua"),
    /** Reads many records. */
    READ("read.lua"),
    /** Pages through a job's dynamic names. */
    NAMES("names.lua"),
    /** Reads the eviction policy. */
    EVICTION("eviction.lua");

    private final String source;
    private final String sha1;

    LuaScript(String file) {
        source = "local MAX_ATTEMPTS = " + Firing.MAX_ATTEMPTS + "\n" + resource("common.lua") + resource(file);
        try {
            sha1 = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(source.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The text, for EVAL. */
    public String source() {
        return source;
    }

    /** The digest, for EVALSHA. */
    public String sha1() {
        return sha1;
    }

    private static String resource(String file) {
        try (InputStream in = requireNonNull(LuaScript.class.getResourceAsStream(file), file)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
