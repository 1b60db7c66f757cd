package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.Renewal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** {@link LockRequest#renew} in SQL. It never queues for a locked row, which would hold up every other lease. */
final class Renewals {

    private static final int MAX_ROUNDS = 10;
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final String ANSWER = "name, owner, stop_requested";

    private static final List<Parameter<LockRequest>> PARAMETERS = List.of(
            Parameter.exactText("name", LockRequest::name),
            Parameter.text("owner", LockRequest::owner),
            Parameter.number("lease", lease -> lease.spec().lockAtMostFor().toMillis()),
            Parameter.exactText("progress", LockRequest::progress));

    /** Identifies one lease. */
    private record Holder(String name, String owner) {
        static Holder of(LockRequest lease) {
            return new Holder(lease.name(), lease.owner());
        }
    }

    private final Home home;
    private final Update.Statement<LockRequest> extension;
    private final Optional<Update.Statement<LockRequest>> inOneStatement;

    Renewals(Home home) {
        this.home = home;
        Update<LockRequest> update = new Update<>(
                List.of(
                        "locked_until = GREATEST(locked_until, " + home.vendor().epochMillis() + " + {lease})",
                        "progress = COALESCE({progress}, progress)"),
                "owner IN ({owner...}) AND " + Rows.isHeld(home.vendor()),
                PARAMETERS);
        extension = home.vendor().update(home.table(), update);
        inOneStatement = home.vendor().updateUnlockedRows(home.table(), update, ANSWER);
    }

    /**
     * Most row locks are a rival's attempt and pass at once, so a lease whose row was locked is tried again for up to a
     * twentieth of the shortest lease.
     */
    List<Renewal> renew(Session session, List<LockRequest> leases) throws SQLException {
        Map<Holder, Renewal> answers = new HashMap<>();
        List<LockRequest> open = new ArrayList<>(leases);
        for (int round = 0; round < MAX_ROUNDS && !open.isEmpty(); round++) {
            if (round > 0) {
                LockSupport.parkNanos(pauseNanos(leases));
            }
            answers.putAll(extend(session, open));
            open.removeIf(lease -> answers.containsKey(Holder.of(lease)));
            Set<Holder> stillHeld = held(session, open, "").keySet();
            open.removeIf(lease -> !stillHeld.contains(Holder.of(lease)));
        }
        open.forEach(lease -> answers.put(Holder.of(lease), Renewal.UNKNOWN));
        return leases.stream()
                .map(lease -> answers.getOrDefault(Holder.of(lease), Renewal.LOST))
                .toList();
    }

    /** Otherwise an old server or a wrong dialect would show only when the first long job lost its lease. */
    List<String> checkSetUp(Session session) throws SQLException {
        try {
            session.query(Sql.of(selectHeld("1 = 0", home.vendor().skipLocked())), ResultSet::next);
            return List.of();
        } catch (SQLException e) {
            if (!SqlStates.isBadSetUp(e)) {
                throw e;
            }
            return List.of("Leases in the table " + home.table() + " could not be renewed (" + e.getMessage()
                    + "): use at least MariaDB 10.6, MySQL 8 or H2 2.2, or correct the dialect " + home.vendor());
        }
    }

    private static long pauseNanos(List<LockRequest> leases) {
        return leases.stream()
                .mapToLong(lease -> lease.spec().lockAtMostFor().toNanos() / 20 / MAX_ROUNDS)
                .reduce(LONGEST_PAUSE_NANOS, Math::min);
    }

    /** Extends the leases that are valid and whose rows are not locked, and answers for those alone. */
    private Map<Holder, Renewal> extend(Session session, List<LockRequest> leases) throws SQLException {
        if (inOneStatement.isPresent()) {
            return session.query(inOneStatement.get().of(session, leases), Renewals::answersIn);
        }
        Map<Holder, Renewal> extended = new HashMap<>();
        for (List<LockRequest> batch : Batches.of(leases, home.vendor().longestList())) {
            Map<Holder, Renewal> valid = held(session, batch, home.vendor().skipLocked());
            List<LockRequest> reachable = batch.stream()
                    .filter(lease -> valid.containsKey(Holder.of(lease)))
                    .toList();
            if (reachable.isEmpty()) {
                continue;
            }
            // A short count is a lease that ended meanwhile or, with useAffectedRows, one that did not move.
            boolean all = session.update(extension.of(session, reachable)) == reachable.size();
            Map<Holder, Renewal> confirmed = all ? valid : held(session, reachable, "");
            reachable.stream()
                    .map(Holder::of)
                    .forEach(holder -> extended.put(holder, confirmed.getOrDefault(holder, Renewal.LOST)));
        }
        return extended;
    }

    /** The valid leases on the names of these, whoever owns them. */
    private Map<Holder, Renewal> held(Session session, List<LockRequest> leases, String locking) throws SQLException {
        Map<Holder, Renewal> held = new HashMap<>();
        for (List<LockRequest> batch : Batches.of(leases, home.vendor().longestList())) {
            List<String> names =
                    Batches.padded(batch.stream().map(LockRequest::name).toList());
            held.putAll(session.query(
                    new Sql(selectHeld(home.isAnyOf("name", names), locking), names), Renewals::answersIn));
        }
        return held;
    }

    private String selectHeld(String condition, String locking) {
        return "SELECT " + ANSWER + " FROM " + home.tableByKey() + " WHERE " + condition + " AND "
                + Rows.isHeld(home.vendor()) + " " + locking;
    }

    private static Map<Holder, Renewal> answersIn(ResultSet rows) throws SQLException {
        Map<Holder, Renewal> renewals = new HashMap<>();
        while (rows.next()) {
            renewals.put(
                    new Holder(rows.getString(1), rows.getString(2)),
                    rows.getInt(3) == 1 ? Renewal.STOP_REQUESTED : Renewal.RENEWED);
        }
        return renewals;
    }
}
