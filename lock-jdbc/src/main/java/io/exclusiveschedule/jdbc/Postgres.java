package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.record.RecordRules;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** PostgreSQL. Each step is one round trip, and no setting outlasts it, so a pooler may share the session. */
final class Postgres extends Vendor {
    private static final String IN_FAILED_TRANSACTION = "25P02";
    private static final String BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED READ WRITE; ";
    /**
     * A null puts back the administrator's value, whatever the application has set since: a database that was made
     * read-only takes no write of ours, and a grant is as durable as the database promises.
     */
    private static final String AS_THE_ADMINISTRATOR_SET =
            "set_config('transaction_read_only', set_config('default_transaction_read_only', NULL, true), true),"
                    + " CASE current_setting('synchronous_commit')"
                    + " WHEN 'off' THEN set_config('synchronous_commit', NULL, true) END";
    /** A cached plan that was made for a small table would scan it for each name, even after 10,000 keys have come. */
    private static final String BY_INDEX = "SET LOCAL enable_seqscan = off; ";

    private static final String WITHOUT_WAITING_FOR_DISK =
            " AND set_config('synchronous_commit', 'off', true) IS NOT NULL";

    Postgres(String skipLocked) {
        super("PostgreSQL", "CAST(date_part('epoch', statement_timestamp()) * 1000000 AS BIGINT)", skipLocked);
    }

    @Override
    String epochMillis() {
        return "(" + epochMicros() + " / 1000)";
    }

    @Override
    String shareLock() {
        return "FOR SHARE";
    }

    @Override
    String firstRows(int count) {
        return " LIMIT " + count;
    }

    @Override
    boolean sortsByCodePoint() {
        return true;
    }

    @Override
    String schemaName() {
        return "postgresql";
    }

    // Two IF NOT EXISTS at once collide in the catalog. The advisory lock ends with the statement.
    @Override
    String creation(String table, String ddl) {
        return """
                DO $$ BEGIN
                IF to_regclass('%s') IS NULL THEN
                PERFORM pg_advisory_xact_lock(hashtext('exclusive-schedule'));
                %s
                END IF;
                END $$""".formatted(table, ddl);
    }

    @Override
    void insertAbsent(Session session, String into, List<List<String>> rows) throws SQLException {
        insertNew(session, values("INSERT " + into, rows, ""));
    }

    @Override
    boolean insertNew(Session session, Sql insert) throws SQLException {
        return session.update(insert.between("", " ON CONFLICT DO NOTHING")) > 0;
    }

    @Override
    String onDuplicate(List<String> key, List<String> replaced) {
        return " ON CONFLICT (" + String.join(", ", key) + ") DO "
                + (replaced.isEmpty()
                        ? "NOTHING"
                        : replaced.stream()
                                .map(column -> column + " = EXCLUDED." + column)
                                .collect(Collectors.joining(", ", "UPDATE SET ", "")));
    }

    // With the database's name, a connection that was routed to another one fails instead of using its table.
    @Override
    Home locate(Session session, Table table) throws SQLException {
        String select = "SELECT format('%I.%s.%I', current_database(), CAST(relnamespace AS regnamespace), relname),"
                + " quote_literal(current_setting('role')) FROM pg_class WHERE oid = CAST('" + table.name()
                + "' AS regclass)";
        return session.query(Sql.of(select), row -> {
            row.next();
            return new Home(this, row.getString(1), row.getString(2));
        });
    }

    // The default path begins with the role's own schema, and temporary tables come before any path.
    @Override
    boolean hasMoved(Session session) throws SQLException {
        return session.query(
                Sql.of("SELECT 1 FROM pg_settings WHERE name = 'search_path' AND (source = 'session'"
                        + " OR current_user <> session_user OR pg_my_temp_schema() <> 0)"),
                ResultSet::next);
    }

    // The transaction's role is put back, because deferred triggers and JPA's flush are still to come.
    @Override
    <T> T queryInTransaction(
            Connection connection, Home home, Sql query, Duration limit, Session.Reader<ResultSet, T> reader)
            throws SQLException {
        Sql underOurRole = query.between(
                "SELECT set_config('exclusive_schedule.role', current_setting('role'), true), " + setRole(home) + "; ",
                "; SELECT set_config('role', current_setting('exclusive_schedule.role'), true)");
        return queryInTransaction(connection, underOurRole, 1, limit, reader);
    }

    private static String setRole(Home home) {
        return "set_config('role', " + home.role() + ", true)";
    }

    @Override
    boolean mayHaveWritten(Connection readOnly) throws SQLException {
        try {
            return finds(readOnly, "SELECT 1 WHERE current_setting('transaction_read_only') = 'off'");
        } catch (SQLException e) {
            // A transaction in which a statement has failed commits nothing.
            if (IN_FAILED_TRANSACTION.equals(e.getSQLState())) {
                return false;
            }
            throw e;
        }
    }

    @Override
    LeaseSteps leaseSteps(SqlRules rules) {
        return new Leases(rules);
    }

    @Override
    BatchSteps batchSteps(SqlRules rules) {
        return new Batched(rules);
    }

    // The driver would set it for the session. Each transaction names its own level instead.
    @Override
    boolean adaptIsolation(Session session) {
        return false;
    }

    // No timeout of the server's ends a commit's wait for a standby. Only a cancellation does.
    @Override
    Link examine(Session session) throws SQLException {
        boolean waitsForStandby = session.query(
                Sql.of("SELECT 1 WHERE current_setting('synchronous_standby_names') <> ''"), ResultSet::next);
        String driver = session.connection().getMetaData().getDriverName();
        return new Link(driver.startsWith("PostgreSQL") && !waitsForStandby, false);
    }

    @Override
    boolean isServer() {
        return true;
    }

    /**
     * Sends a whole transaction in one round trip. The timeout needs a statement of its own, because the wait for a
     * locked table begins before any part of the next one runs.
     */
    @Override
    <T> T send(Session session, Sql sql, Session.Exchange<T> exchange) throws SQLException {
        Home home = session.home();
        String before = BEGIN + "SELECT set_config('statement_timeout', '" + session.serverMillis() + "', true), "
                + AS_THE_ADMINISTRATOR_SET + (home.role().isEmpty() ? "" : ", " + setRole(home)) + "; ";
        try {
            return exchange.run(sql.between(before, "; COMMIT"), statement -> {
                requireReplicated(statement);
                int resultsAhead = sql.text().startsWith(BY_INDEX) ? 3 : 2;
                for (int i = 0; i < resultsAhead; i++) {
                    statement.getMoreResults();
                }
            });
        } catch (SQLException e) {
            session.rollBack();
            throw e;
        }
    }

    // The settings ahead of an update are a query.
    @Override
    void executeUpdate(PreparedStatement statement) throws SQLException {
        statement.execute();
    }

    /** A commit whose wait for the standby is cancelled, by anyone, reports success with a warning. */
    private static void requireReplicated(Statement statement) throws SQLException {
        for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
            if (String.valueOf(warning.getMessage()).contains("synchronous replication")) {
                throw new SQLException("no synchronous standby has confirmed the write", warning);
            }
        }
    }

    private static <T> Array texts(Session session, List<T> items, Function<T, @Nullable String> text)
            throws SQLException {
        return session.connection()
                .createArrayOf("text", items.stream().map(text).toArray(String[]::new));
    }

    private static <T> Array numbers(Session session, List<T> items, Function<T, Long> number) throws SQLException {
        return session.connection()
                .createArrayOf("int8", items.stream().map(number).toArray(Long[]::new));
    }

    private static final class Leases extends LeaseSteps {
        private final Map<Firing.Kind, Sql.Template> grants;
        private final Map<Outcome, String> quickReleases;
        private final String extension;

        Leases(SqlRules rules) {
            super(rules);
            String table = rules.table().name();
            // The outer query sees the row as it was before the update, and so knows why there was none.
            grants = templates(kind -> "WITH won AS (" + rules.grantIfFree(kind)
                    + " RETURNING token, tick_token, tick, attempt) SELECT won.*, seen.verdict FROM (SELECT "
                    + rules.verdict(kind) + " AS verdict FROM " + table
                    + " WHERE name = :name) seen LEFT JOIN won ON true");
            quickReleases = byOutcome(outcome -> rules.release(outcome) + WITHOUT_WAITING_FOR_DISK);
            // LATERAL fixes the join order. Statistics say that hardly any row is held, which would invite a
            // quadratic one.
            extension = "UPDATE " + table + " SET locked_until = " + rules.now() + " + asked.lease"
                    + " FROM unnest(CAST(? AS TEXT[]), CAST(? AS TEXT[]), CAST(? AS BIGINT[]))"
                    + " asked (lock_name, lock_owner, lease), LATERAL (SELECT name AS free_name FROM "
                    + table + " WHERE name = asked.lock_name AND owner = asked.lock_owner AND " + rules.held() + " "
                    + rules.vendor().skipLocked()
                    + ") free WHERE name = free_name RETURNING name, owner, stop_requested";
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
            return lease.spec().durableRelease() ? super.releases(lease) : quickReleases;
        }

        @Override
        Map<Holder, Renewal> extend(Session session, List<LockRequest> leases) throws SQLException {
            Sql sql = Sql.of(
                    extension,
                    texts(session, leases, LockRequest::name),
                    texts(session, leases, LockRequest::owner),
                    numbers(
                            session,
                            leases,
                            lease -> lease.spec().lockAtMostFor().toMillis()));
            return session.query(sql, LeaseSteps::renewalsIn);
        }
    }

    /**
     * Each statement locks its rows one by one, in the order of its arrays. The arrays sit in subqueries, which hide
     * their length: if the planner saw it, it would plan every call anew, and that takes longer than the call.
     */
    private static final class Batched extends BatchSteps {
        private static final String NAMES = "CAST((SELECT CAST(:names AS TEXT[])) AS TEXT[])";
        private static final String CLAIMS = "unnest(" + NAMES + ", " + arrays("TEXT", "jobs", "owners", "nodes")
                + ", " + arrays("BIGINT", "ticks", "attempts", "leases", "gaps", "tokens") + ", "
                + arrays("TEXT", "outcomes") + ") asked (lock_name, lock_job, lock_owner, lock_node, lock_tick,"
                + " lock_attempt, lease, gap, expected_token, expected_outcome)";

        private final Sql.Template firstClaims;
        private final Sql.Template laterClaims;
        private final Map<Outcome, String> releases;

        Batched(SqlRules rules) {
            super(rules);
            String table = rules.table().name();
            String now = rules.now();
            String token = rules.vendor().epochMicros();
            String written = "token, owner, node, started_at, locked_until, not_before, tick, attempt, tick_token,"
                    + " tick_node, tick_started_at";
            firstClaims = answering("INSERT INTO " + table + " AS stored (name, job, " + written
                    + ") SELECT lock_name, lock_job, " + token + ", lock_owner, lock_node, " + now + ", " + now
                    + " + lease, " + now + " + gap, lock_tick, lock_attempt, " + token + ", lock_node, " + now
                    + " FROM " + CLAIMS + " ON CONFLICT (name) DO UPDATE SET (" + written + ") = ("
                    + written.replaceAll("\\w+", "excluded.$0") + "), tick_finished_at = NULL, stop_requested = 0"
                    + " WHERE stored.token = 0 AND stored.paused = 0");
            laterClaims = answering("UPDATE " + table + " SET "
                    + rules.scheduled("lock_tick", "lock_attempt", "lock_node") + ", "
                    + rules.granted("lock_owner", "lock_node", "lease", "gap") + " FROM " + CLAIMS
                    + locking("token = expected_token AND outcome IS NOT DISTINCT FROM expected_outcome AND "
                            + rules.free()));
            releases = LeaseSteps.byOutcome(outcome -> new Sql.Template(BY_INDEX + "UPDATE " + table + " SET "
                            + rules.released(outcome) + " FROM unnest(" + NAMES + ", " + arrays("TEXT", "owners")
                            + ") asked (lock_name, lock_owner)" + locking("owner = lock_owner AND outcome IS NULL"))
                    .text());
        }

        private static String arrays(String type, String... parameters) {
            return Stream.of(parameters)
                    .map(parameter -> "(SELECT CAST(:" + parameter + " AS " + type + "[]))")
                    .collect(Collectors.joining(", "));
        }

        // The second condition on the name keeps the join from reading the whole index.
        private String locking(String condition) {
            return ", LATERAL (SELECT name AS locked_name FROM " + rules.table().name() + " WHERE name = lock_name AND "
                    + condition + " FOR NO KEY UPDATE) locked WHERE name = locked_name AND name = ANY(" + NAMES + ")";
        }

        /** The records that the write returns, and the others as they were when it began. */
        private Sql.Template answering(String write) {
            String select = "SELECT " + rules.now() + " AS store_time, " + Rows.COLUMNS + " FROM ";
            return new Sql.Template(BY_INDEX + "WITH won AS (" + write + " RETURNING " + Rows.COLUMNS + ") " + select
                    + "won UNION ALL " + select + rules.table().name() + " WHERE name = ANY(" + NAMES
                    + ") AND name NOT IN (SELECT name FROM won)");
        }

        // Two statements where only some names are new: one that did both could not lock them all in one order.
        @Override
        StoreSnapshot claimInOrder(Session session, List<Claim> claims) throws SQLException {
            Snapshots answer = new Snapshots();
            for (boolean first : List.of(true, false)) {
                List<Claim> part = claims.stream()
                        .filter(claim -> (claim.expectedToken() == 0) == first)
                        .toList();
                if (!part.isEmpty()) {
                    session.query((first ? firstClaims : laterClaims).with(parameters(session, part)), answer::add);
                }
            }
            // A record that shows no reason for its refusal was changed by a rival while the statement ran.
            List<String> outdated = claims.stream()
                    .filter(claim -> {
                        LockRecord seen = answer.get(claim.request().name());
                        return seen == null
                                || (RecordRules.isAsExpected(seen, claim)
                                        && RecordRules.obstacle(seen, answer.time()) == null);
                    })
                    .map(claim -> claim.request().name())
                    .toList();
            records.readInto(answer, session, outdated);
            return answer.snapshot();
        }

        private static Map<String, Array> parameters(Session session, List<Claim> claims) throws SQLException {
            List<LockRequest> requests = claims.stream().map(Claim::request).toList();
            List<LockSpec> specs = requests.stream().map(LockRequest::spec).toList();
            return Map.of(
                    "names", texts(session, specs, LockSpec::name),
                    "jobs", texts(session, specs, LockSpec::job),
                    "owners", texts(session, requests, LockRequest::owner),
                    "nodes", texts(session, requests, LockRequest::node),
                    "ticks", numbers(session, claims, claim -> claim.tick().toEpochMilli()),
                    "attempts", numbers(session, claims, claim -> (long) claim.attempt()),
                    "leases",
                            numbers(session, specs, spec -> spec.lockAtMostFor().toMillis()),
                    "gaps",
                            numbers(
                                    session,
                                    specs,
                                    spec -> spec.lockAtLeastFor().toMillis()),
                    "tokens", numbers(session, claims, Claim::expectedToken),
                    "outcomes", texts(session, claims, claim -> Objects.toString(claim.expectedOutcome(), null)));
        }

        @Override
        int releaseInOrder(Session session, List<LockRequest> leases, Outcome outcome) throws SQLException {
            boolean durable = leases.stream().anyMatch(lease -> lease.spec().durableRelease());
            Array names = texts(session, leases, LockRequest::name);
            return session.update(Sql.of(
                    releases.get(outcome) + (durable ? "" : WITHOUT_WAITING_FOR_DISK),
                    names,
                    texts(session, leases, LockRequest::owner),
                    names));
        }
    }
}
