package io.exclusiveschedule.jdbc;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.springframework.core.io.ClassPathResource;

/**
 * One of the two tables: its name, its creation and its check.
 *
 * @param role "lock" or "fence", as in the names of the DDL resources
 */
record Table(String role, String name, String columns, SchemaInitialization initialization) {

    static final String RESOURCES = "io/exclusiveschedule/jdbc/";

    private static final String IDENTIFIER =
            "(?:[\\p{L}_][\\p{L}\\d_]{0,62}|\"[\\p{L}\\d_-]{1,63}\"|`[\\p{L}\\d_-]{1,63}`)";
    private static final Pattern NAME = Pattern.compile(IDENTIFIER + "(?:\\." + IDENTIFIER + ")?");

    /** The name becomes part of the SQL, so nothing but an identifier may pass. */
    static String checkedName(String setting, String name) {
        if (!NAME.matcher(name.strip()).matches()) {
            throw new IllegalArgumentException(setting + " of \"" + name + "\" is not a table name: use table or"
                    + " schema.table, each of up to 63 letters, digits and underscores, in SQL's quotes if need be");
        }
        return name.strip();
    }

    void createIfAsked(Session session, SqlDialect dialect) throws SQLException {
        boolean asked = switch (initialization) {
            case ALWAYS -> true;
            case NEVER -> false;
            case EMBEDDED ->
                String.valueOf(session.connection().getMetaData().getURL()).startsWith("jdbc:h2:mem:");
        };
        if (!asked || dialect.family() == SqlDialect.Family.STANDARD) {
            return;
        }
        try {
            session.update(Sql.of(creation(dialect)));
        } catch (SQLException refusal) {
            // Another node may have been quicker, or the table is there and this user may not create any.
            try {
                probe(session);
            } catch (SQLException stillMissing) {
                if (!SqlStates.isBadSetUp(refusal)) {
                    throw refusal;
                }
                throw new SetUpException(
                        "The " + role + " table " + name + " could not be created (" + refusal.getMessage()
                                + "): have an administrator run " + resource(dialect) + renaming(),
                        refusal);
            }
        }
    }

    void verify(Session session, SqlDialect dialect) throws SQLException {
        try {
            probe(session);
        } catch (SQLException e) {
            if (!SqlStates.isBadSetUp(e)) {
                throw e;
            }
            String cure = dialect.family() == SqlDialect.Family.STANDARD
                    ? "create it after the model of " + resource(SqlDialect.H2) + renaming()
                    : "add " + resource(dialect) + " from the lock-jdbc jar to your migrations" + renaming()
                            + ", or set exclusive-schedule.jdbc.initialize-schema=always";
            throw new SetUpException(
                    "The " + role + " table " + name + " is missing or cannot be read (" + e.getMessage() + "): "
                            + cure,
                    e);
        }
    }

    /** Adds a row with this name, and job if it has one, unless one is there. */
    void insertIfAbsent(Session session, SqlDialect dialect, List<String> filled, List<String> values)
            throws SQLException {
        String into = "INTO " + name + " (" + String.join(", ", filled) + ")";
        String row = " VALUES " + Batches.placeholders(dialect.asName("?"), values);
        String insert = switch (dialect.family()) {
            case POSTGRESQL -> "INSERT " + into + row + " ON CONFLICT DO NOTHING";
            case MYSQL -> "INSERT " + into + row + " ON DUPLICATE KEY UPDATE name = name";
            case H2 -> "MERGE " + into + " KEY (name)" + row;
            case STANDARD -> "INSERT " + into + row;
        };
        try {
            session.update(new Sql(insert, values));
        } catch (SQLException e) {
            if (dialect.family() != SqlDialect.Family.STANDARD || !SqlStates.isConstraintViolation(e)) {
                throw e;
            }
        }
    }

    private void probe(Session session) throws SQLException {
        session.query(Sql.of("SELECT " + columns + " FROM " + name + " WHERE 1 = 0"), ResultSet::next);
    }

    private String creation(SqlDialect dialect) {
        String ddl;
        try {
            ddl = new ClassPathResource(resource(dialect), Table.class.getClassLoader())
                    .getContentAsString(StandardCharsets.UTF_8)
                    .replace(defaultName(), name)
                    .strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (dialect.family() != SqlDialect.Family.POSTGRESQL) {
            return ddl;
        }
        // There, two IF NOT EXISTS at once collide in the catalog. The advisory lock ends with the statement.
        return """
                DO $$ BEGIN
                IF to_regclass('%s') IS NULL THEN
                PERFORM pg_advisory_xact_lock(hashtext('exclusive-schedule'));
                %s
                END IF;
                END $$""".formatted(name, ddl);
    }

    private String resource(SqlDialect dialect) {
        return RESOURCES + role + "-" + dialect.family().name().toLowerCase(Locale.ROOT) + ".sql";
    }

    private String defaultName() {
        return "exclusive_" + role;
    }

    private String renaming() {
        return name.equals(defaultName()) ? "" : " with the table renamed";
    }
}
