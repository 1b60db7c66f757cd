package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Release;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** {@link Release#applyTo} in SQL. */
final class Releases {

    private static final List<Parameter<Release>> PARAMETERS = List.of(
            Parameter.exactText("name", Releases::nameOf),
            Parameter.text("owner", release -> release.request().owner()),
            Parameter.exactText("state", Release::state),
            Parameter.exactText("expected_state", Release::expectedState));

    /** What the releases of one statement have in common. */
    private record Kind(Outcome outcome, boolean changesState, boolean durable) {
        static Kind of(Release release) {
            return new Kind(
                    release.outcome(),
                    release.changesState(),
                    release.request().spec().durableRelease());
        }
    }

    private final Home home;
    private final Map<Kind, Update.Statement<Release>> statements = new ConcurrentHashMap<>();

    Releases(Home home) {
        this.home = home;
    }

    List<Boolean> release(Session session, List<Release> releases) throws SQLException {
        int ended = 0;
        for (Map.Entry<Kind, List<Release>> alike :
                releases.stream().collect(Collectors.groupingBy(Kind::of)).entrySet()) {
            Update.Statement<Release> statement = statements.computeIfAbsent(alike.getKey(), this::statementFor);
            for (List<Release> batch : Batches.byName(
                    alike.getValue(), Releases::nameOf, home.vendor().largestUpdate())) {
                ended += session.update(statement.of(session, batch));
            }
        }
        if (ended == releases.size()) {
            return Collections.nCopies(ended, true);
        }
        Map<String, LockRecord> after = Records.read(
                        session, releases.stream().map(Releases::nameOf).toList())
                .records();
        return releases.stream()
                .map(release -> {
                    LockRecord record = after.get(nameOf(release));
                    return record != null && release.isShownBy(record);
                })
                .toList();
    }

    private Update.Statement<Release> statementFor(Kind kind) {
        String now = home.vendor().epochMillis();
        Outcome outcome = kind.outcome();
        List<String> assignments = new ArrayList<>(List.of(
                "locked_until = LEAST(locked_until, " + now + ")",
                "finished_at = " + now,
                "outcome = '" + outcome.name() + "'",
                ifItHadATick("tick_finished_at", outcome.finishesTick() ? now : "NULL")));
        if (outcome == Outcome.SUCCEEDED) {
            assignments.add("succeeded_at = " + now);
        }
        if (outcome == Outcome.NOT_STARTED) {
            assignments.add("not_before = started_at");
            assignments.add(ifItHadATick("attempt", "attempt - 1"));
        }
        // Owners are unique, so a list of them matches as pairs with the names would.
        String condition = "owner IN ({owner...}) AND outcome IS NULL";
        if (kind.changesState()) {
            assignments.add("state = {state}");
            condition += " AND " + Rows.same("state", "{expected_state}");
        }
        if (!kind.durable()) {
            condition += home.vendor().withoutWaitingForDisk();
        }
        return home.vendor().update(home.table(), new Update<>(assignments, condition, PARAMETERS));
    }

    private static String ifItHadATick(String column, String value) {
        return column + " = CASE WHEN tick_token = token THEN " + value + " ELSE " + column + " END";
    }

    private static String nameOf(Release release) {
        return release.request().name();
    }
}
