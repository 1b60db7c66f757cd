package io.exclusiveschedule.redis.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.stream.Stream;

/** The scripts that keep the record. Each file says what it takes and answers; every answer is a list of texts. */
public enum LuaScript {
    /** Grants or refuses many leases. */
    CLAIM("index.lua", "fields.lua", "claim.lua"),
    /** Extends many leases. */
    RENEW("index.lua", "renew.lua"),
    /** Ends many leases. */
    RELEASE("release.lua"),
    /** Reads many records. */
    READ("fields.lua", "read.lua"),
    /** Writes a whole record if it is as expected. */
    REPLACE("index.lua", "fields.lua", "replace.lua"),
    /** Removes a record if it is as expected. */
    DELETE("index.lua", "fields.lua", "delete.lua"),
    /** Pages through a job's dynamic names. */
    NAMES("names.lua"),
    /** Stores entries of the history. */
    HISTORY_WRITE("history.lua", "history-write.lua"),
    /** Brings histories within their limits. */
    HISTORY_PRUNE("history.lua", "history-prune.lua"),
    /** Reads a page of one history. */
    HISTORY_READ("history.lua", "history-read.lua"),
    /** Reads the latest runs of many jobs. */
    HISTORY_LATEST("history.lua", "history-latest.lua"),
    /** Tries commands, to see whether the user may run them. */
    RIGHTS("rights.lua"),
    /** Reads the eviction policy. */
    EVICTION("eviction.lua");

    private final String source;
    private final String sha1;

    LuaScript(String... files) {
        source = resource("common.lua")
                + Stream.of(files).map(LuaScript::resource).collect(joining());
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
