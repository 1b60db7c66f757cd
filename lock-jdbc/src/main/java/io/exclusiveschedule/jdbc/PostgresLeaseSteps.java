package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One statement for each step. Settings are made with {@code set_config(..., true)} and end with that statement. */
final class PostgresLeaseSteps extends LeaseSteps {

    private final Map<Firing.Kind, Sql.Template> grants;
    private final Map<Outcome, String> durableReleases;
    private final Map<Outcome, String> quickReleases;
    private final String extension;

    PostgresLeaseSteps(RecordRules rules, Duration timeLimit) {
        super(rules);
        String table = rules.table().name();
        String limitWait = setting("lock_timeout", timeLimit.toMillis() + "ms");
        // The outer query sees the row as it was before the update, and so knows why there was none.
        grants = templates(kind -> "WITH won AS (" + rules.grantIfFree(kind) + limitWait
                + " RETURNING token, tick_token, tick, attempt) SELECT won.*, seen.verdict FROM (SELECT "
                + rules.verdict(kind) + " AS verdict FROM " + table
                + " WHERE name = :name) seen LEFT JOIN won ON true");
        durableReleases = byOutcome(outcome -> rules.release(outcome) + limitWait);
        quickReleases = byOutcome(outcome -> rules.release(outcome) + limitWait + setting("synchronous_commit", "off"));
        // LATERAL fixes the join order. Statistics say that hardly any row is held, which would invite a quadratic one.
        extension = "UPDATE " + table + " SET locked_until = " + rules.now() + " + asked.lease"
                + " FROM unnest(CAST(? AS TEXT[]), CAST(? AS TEXT[]), CAST(? AS BIGINT[]))"
                + " asked (lock_name, lock_owner, lease), LATERAL (SELECT name AS free_name FROM "
                + table + " WHERE name = asked.lock_name AND owner = asked.lock_owner AND " + rules.held() + " "
                + rules.dialect().skipLocked() + ") free WHERE name = free_name RETURNING name, owner, stop_requested";
    }

    private static String setting(String name, String value) {
        return " AND set_config('" + name + "', '" + value + "', true) IS NOT NULL";
    }

    @Override
    Optional<Acquisition> tryGrant(Session session, LockRequest request) throws SQLException {
        return session.query(statement(grants, request), row -> {
            if (!row.next()) {
                return Optional.empty();
            }
            return row.getLong("token") != 0
                    ? Optional.of(grantIn(row))
                    : Verdict.of(row.getInt("verdict")).refusal();
        });
    }

    @Override
    Map<Outcome, String> releases(LockRequest lease) {
        return lease.spec().durableRelease() ? durableReleases : quickReleases;
    }

    @Override
    Map<Holder, Renewal> extend(Session session, List<LockRequest> leases) throws SQLException {
        Connection connection = session.connection();
        Sql sql = Sql.of(
                extension,
                connection.createArrayOf(
                        "text", leases.stream().map(LockRequest::name).toArray(String[]::new)),
                connection.createArrayOf(
                        "text", leases.stream().map(LockRequest::owner).toArray(String[]::new)),
                connection.createArrayOf(
                        "int8",
                        leases.stream()
                                .map(lease -> lease.spec().lockAtMostFor().toMillis())
                                .toArray(Long[]::new)));
        return session.query(sql, LeaseSteps::renewalsIn);
    }
}
