package io.exclusiveschedule.benchmarks;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A server, and our corner of it.
 *
 * @param prefix unique to one run, and part of the name of every table and key that the run makes
 */
record Site(
        Store store,
        String url,
        @Nullable String user,
        @Nullable String password,
        String prefix) {

    static Site at(Store store, String url, @Nullable String user, @Nullable String password) {
        String unique = UUID.randomUUID().toString().replace("-", "").substring(0, 12);
        return new Site(store, url, user, password, "bench_" + unique);
    }

    String lockName(Contender contender) {
        return prefix + "-" + contender.name();
    }

    String lockTable() {
        return prefix + "_lock";
    }

    String shedLockTable() {
        return prefix + "_shedlock";
    }

    String historyTable() {
        return lockTable() + "_history";
    }

    String tasksTable() {
        return prefix + "_tasks";
    }

    String floorTable() {
        return prefix + "_floor";
    }

    /** On PostgreSQL, for tables whose names are not ours to choose. The schema is named by the prefix. */
    Site inOwnSchema() {
        return new Site(
                store, url + (url.contains("?") ? "&" : "?") + "currentSchema=" + prefix, user, password, prefix);
    }

    /** Drivers quote the address in their errors, and it may hold a password. */
    String withoutAddress(String message) {
        return url.isEmpty() ? message : message.replace(url, "the address");
    }

    @Override
    public String toString() {
        return store.title;
    }
}
