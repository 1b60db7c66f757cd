package io.exclusiveschedule.jdbc;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import org.springframework.core.io.ClassPathResource;

/**
 * A table of ours: its name, its creation and its check.
 *
 * @param role such as "lock" or "fence", as in the names of the DDL resources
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

    boolean hasSchema() {
        return name.contains(".");
    }

    /**
     * On a connection that has left the schema of its login, nothing tells whether the pool's settings or a tenant's
     * job moved it. That matters only if the name could mean more than one table.
     */
    void requireUnambiguous(Session session, Vendor vendor) throws SQLException {
        if (hasSchema() || !vendor.hasMoved(session)) {
            return;
        }
        int namesakes = session.query(
                Sql.of(
                        "SELECT COUNT(*) FROM information_schema.tables WHERE LOWER(table_name) = LOWER(?)",
                        name.replaceAll("[\"`]", "")),
                row -> row.next() ? row.getInt(1) : 0);
        if (namesakes > (isReadable(session) ? 1 : 0)) {
            throw new SetUpException("The " + role + " table " + name + " is also in another schema than the one that"
                    + " was set on the pool's connection, so nodes could use different ones: name its schema in the"
                    + " JDBC URL or in exclusive-schedule.jdbc.table");
        }
    }

    void createIfAsked(Session session, Vendor vendor) throws SQLException {
        boolean asked = switch (initialization) {
            case ALWAYS -> true;
            case NEVER -> false;
            case EMBEDDED -> H2.isInMemory(session.connection());
        };
        if (!asked || vendor.schemaName() == null) {
            return;
        }
        try {
            session.update(Sql.of(vendor.creation(name, ddl(vendor))));
        } catch (SQLException refusal) {
            // Another node may have been quicker, or the table is there and this user may not create any.
            if (!isReadable(session)) {
                if (!SqlStates.isBadSetUp(refusal)) {
                    throw refusal;
                }
                throw new SetUpException(
                        "The " + role + " table " + name + " could not be created (" + refusal.getMessage()
                                + "): have an administrator run " + resource(vendor) + renaming(),
                        refusal);
            }
        }
    }

    void requireReadable(Session session, Vendor vendor) throws SQLException {
        try {
            probe(session);
        } catch (SQLException e) {
            if (!SqlStates.isBadSetUp(e)) {
                throw e;
            }
            String cure = SqlStates.isDenied(e) ? "grant SELECT, INSERT and UPDATE on it, and if it is missing " : "";
            cure += vendor.schemaName() == null
                    ? "create it after the model of " + resource(SqlDialect.H2.vendor()) + renaming()
                    : "add " + resource(vendor) + " from the lock-jdbc jar to your migrations" + renaming()
                            + ", or set exclusive-schedule.jdbc.initialize-schema=always";
            throw new SetUpException(
                    "The " + role + " table " + name + " is missing or cannot be read (" + e.getMessage() + "): "
                            + cure,
                    e);
        }
    }

    /** Databases check the rights even of a write that matches no row. */
    void requireWritable(Session session) throws SQLException {
        String last = columns.substring(columns.lastIndexOf(',') + 1).strip();
        try {
            session.update(Sql.of("INSERT INTO " + session.table() + " (" + columns + ") " + selectNothing(session)));
            session.update(Sql.of("UPDATE " + session.table() + " SET " + last + " = " + last + " WHERE 1 = 0"));
        } catch (SQLException e) {
            if (!SqlStates.isDenied(e)) {
                throw e;
            }
            throw new SetUpException(
                    "The " + role + " table " + name + " cannot be written (" + e.getMessage()
                            + "): grant SELECT, INSERT and UPDATE on it",
                    e);
        }
    }

    /** Adds a row with this name, and job if it has one, unless one is there. */
    void insertIfAbsent(Session session, Vendor vendor, List<String> filled, List<String> values) throws SQLException {
        insertAbsent(session, vendor, filled, List.of(values));
    }

    /** As {@link #insertIfAbsent}, for many rows. */
    void insertAbsent(Session session, Vendor vendor, List<String> filled, List<List<String>> rows)
            throws SQLException {
        for (List<List<String>> batch : Batches.of(rows, vendor.longestList())) {
            vendor.insertAbsent(session, "INTO " + session.table() + " (" + String.join(", ", filled) + ")", batch);
        }
    }

    private boolean isReadable(Session session) throws SQLException {
        try {
            probe(session);
            return true;
        } catch (SQLException e) {
            if (!SqlStates.isBadSetUp(e)) {
                throw e;
            }
            return false;
        }
    }

    private void probe(Session session) throws SQLException {
        session.query(Sql.of(selectNothing(session)), ResultSet::next);
    }

    private String selectNothing(Session session) {
        return "SELECT " + columns + " FROM " + session.table() + " WHERE 1 = 0";
    }

    private String ddl(Vendor vendor) {
        try {
            return new ClassPathResource(resource(vendor), Table.class.getClassLoader())
                    .getContentAsString(StandardCharsets.UTF_8)
                    .replace(defaultName(), name)
                    .strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String resource(Vendor vendor) {
        return RESOURCES + role + "-" + vendor.schemaName() + ".sql";
    }

    private String defaultName() {
        return "exclusive_" + role;
    }

    private String renaming() {
        return name.equals(defaultName()) ? "" : " with the table renamed";
    }
}
