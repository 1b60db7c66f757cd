package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryLimits;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Deletes from the history table. It looks first, so that it takes no lock where there is nothing to delete. */
record HistoryPruner(Session session, HistoryLimits limits) {
    private static final int EXPIRED_PER_STATEMENT = 2_000;

    private record Tally(String job, HistoryEntry.Group group, int count, long oldestToken) {}

    void prune(List<String> jobs) throws SQLException {
        Instant now = Records.storeTime(session);
        long oldestKept = limits.oldestToken(now);
        for (Tally tally : jobs.isEmpty() ? List.<Tally>of() : tallies(jobs)) {
            if (tally.oldestToken() < oldestKept) {
                deleteBefore(tally, HistoryEntry.lowestId(oldestKept));
            }
            if (tally.count() > limits.maxCount(tally.group())) {
                deleteBefore(tally, lastThatFits(tally).orElse(""));
            }
        }
        deleteExpired(now.toEpochMilli());
    }

    private List<Tally> tallies(List<String> jobs) throws SQLException {
        List<String> padded = Batches.padded(jobs);
        String select = "SELECT job, kind, COUNT(*), MIN(token) FROM " + session.table() + " WHERE "
                + session.home().isAnyOf("job", padded) + " GROUP BY job, kind";
        return session.list(
                new Sql(select, padded),
                0,
                row -> new Tally(
                        row.getString(1), HistoryEntry.Group.valueOf(row.getString(2)), row.getInt(3), row.getLong(4)));
    }

    private Optional<String> lastThatFits(Tally tally) throws SQLException {
        String newest = "SELECT id FROM " + session.table() + " WHERE " + isOfGroup() + " ORDER BY id DESC"
                + session.vendor().firstRowsOfSubquery(limits.maxCount(tally.group()));
        return session.text(Sql.of(
                "SELECT MIN(id) FROM (" + newest + ") kept",
                tally.job(),
                tally.group().name()));
    }

    private void deleteBefore(Tally tally, String id) throws SQLException {
        session.update(Sql.of(
                "DELETE FROM " + session.table() + " WHERE " + isOfGroup() + " AND id < "
                        + session.home().exactText(),
                tally.job(),
                tally.group().name(),
                id));
    }

    /** In steps that each commit, so that a backlog too large for one call's time limit shrinks all the same. */
    private void deleteExpired(long now) throws SQLException {
        Sql nextStep = Sql.of(
                "SELECT MAX(expires_at) FROM (SELECT expires_at FROM " + session.table()
                        + " WHERE expires_at < ? ORDER BY expires_at"
                        + session.vendor().firstRowsOfSubquery(EXPIRED_PER_STATEMENT) + ") expired",
                now);
        for (Optional<String> upTo = session.text(nextStep); upTo.isPresent(); upTo = session.text(nextStep)) {
            session.update(
                    Sql.of("DELETE FROM " + session.table() + " WHERE expires_at <= ?", Long.valueOf(upTo.get())));
        }
    }

    private String isOfGroup() {
        return session.home().is("job") + " AND kind = ?";
    }
}
