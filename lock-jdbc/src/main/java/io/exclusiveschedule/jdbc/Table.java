package io.exclusiveschedule.jdbc;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.springframework.core.io.ClassPathResource;

/**
 * A table of ours: its name, its creation, its upgrade and its check.
 *
 * @param role such as "lock" or "fence", as in the names of the DDL resources
 * @param columnsOfFormat1 those that the table had at first; the same as {@code columns} if it has never changed
 */
record Table(String role, String name, String columns, String columnsOfFormat1) {

    static final String RESOURCES = "io/exclusiveschedule/jdbc/";

    private static final int MOST_TRIES = 4;
    private static final String UPGRADE = "-v1-to-v2-";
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
    void requireUnambiguous(Session session) throws SQLException {
        if (hasSchema() || !session.vendor().hasMoved(session)) {
            return;
        }
        String count = "SELECT COUNT(*) FROM information_schema.tables WHERE LOWER(table_name) = LOWER(?)";
        int namesakes = Integer.parseInt(
                session.text(Sql.of(count, name.replaceAll("[\"`]", ""))).orElseThrow());
        if (namesakes > (columnsFound(session).isEmpty() ? 0 : 1)) {
            throw new SetUpException("The " + role + " table " + name + " is also in another schema than the one that"
                    + " was set on the pool's connection, so nodes could use different ones: name its schema in the"
                    + " JDBC URL or in exclusive-schedule.jdbc.table");
        }
    }

    /** Creates or upgrades the table if that was asked for, and throws unless it can then be read. */
    void prepare(Session session, SchemaInitialization initialization) throws SQLException {
        boolean asked = switch (initialization) {
            case ALWAYS -> true;
            case NEVER -> false;
            case EMBEDDED -> H2.isInMemory(session.connection());
        };
        if (!asked || !session.vendor().isBuiltIn()) {
            requireReadable(session);
            return;
        }
        // H2 alters a table by replacing it. Another node then finds none for a moment, or waits too long for its lock.
        for (int tries = 1; ; tries++) {
            try {
                initialize(session);
                return;
            } catch (SetUpException | SQLTimeoutException perhapsARace) {
                if (tries == MOST_TRIES) {
                    throw perhapsARace;
                }
            }
        }
    }

    private void initialize(Session session) throws SQLException {
        Vendor vendor = session.vendor();
        // On H2 a creation could slip into the moment when another node's upgrade has taken the table away.
        if (!(vendor instanceof H2 && needsUpgrade(session))) {
            String creation = script(vendor, creation());
            Sql create = Sql.of(vendor.creation(name, ddl(creation)));
            change(session, same -> same.update(create), columnsOfFormat1, "created", creation);
        }
        if (needsUpgrade(session)) {
            String upgrade = script(vendor, UPGRADE);
            change(session, same -> vendor.alter(same, ddl(upgrade)), columns, "upgraded", upgrade);
        }
        requireReadable(session);
    }

    private void change(
            Session session, Session.Reader<Session, Integer> ddl, String wanted, String done, String script)
            throws SQLException {
        try {
            ddl.read(session);
        } catch (SQLException refusal) {
            // Another node may have been quicker, or the table is there and this user may not create any.
            if (columnsFound(session).containsAll(split(wanted))) {
                return;
            }
            if (!SqlStates.isBadSetUp(refusal)) {
                throw refusal;
            }
            throw new SetUpException(
                    "The " + role + " table " + name + " could not be " + done + " (" + refusal.getMessage()
                            + "): have an administrator run " + script + renaming(),
                    refusal);
        }
    }

    void requireReadable(Session session) throws SQLException {
        try {
            session.query(Sql.of(selectNothing(session)), ResultSet::next);
        } catch (SQLException e) {
            if (!SqlStates.isBadSetUp(e)) {
                throw e;
            }
            String table = "The " + role + " table " + name;
            if (needsUpgrade(session)) {
                throw new SetUpException(
                        table + " is that of an earlier release: " + cure(session.vendor(), "upgrade", UPGRADE), e);
            }
            throw new SetUpException(
                    table + " is missing or cannot be read (" + e.getMessage() + "): "
                            + (SqlStates.isDenied(e)
                                    ? "grant SELECT, INSERT and UPDATE on it, and if it is missing "
                                    : "")
                            + cure(session.vendor(), "create", creation()),
                    e);
        }
    }

    private String cure(Vendor vendor, String verb, String kind) {
        return !vendor.isBuiltIn()
                ? verb + " it after the model of " + script(SqlDialect.H2.vendor(), kind) + renaming()
                : "add " + script(vendor, kind) + " from the lock-jdbc jar to your migrations" + renaming()
                        + ", or set exclusive-schedule.jdbc.initialize-schema=always";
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

    /** A table that lacks even the first columns is somebody else's, and is never altered. */
    private boolean needsUpgrade(Session session) throws SQLException {
        Set<String> found = columnsFound(session);
        return found.containsAll(split(columnsOfFormat1)) && !found.containsAll(split(columns));
    }

    /** None if the table is missing or may not be read. */
    private static Set<String> columnsFound(Session session) throws SQLException {
        Set<String> found = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        try {
            return session.query(Sql.of("SELECT * FROM " + session.table() + " WHERE 1 = 0"), rows -> {
                ResultSetMetaData shape = rows.getMetaData();
                for (int column = 1; column <= shape.getColumnCount(); column++) {
                    found.add(shape.getColumnName(column));
                }
                return found;
            });
        } catch (SQLException e) {
            if (!SqlStates.isBadSetUp(e)) {
                throw e;
            }
            return found;
        }
    }

    private static List<String> split(String columns) {
        return List.of(columns.split(", "));
    }

    private String selectNothing(Session session) {
        return "SELECT " + columns + " FROM " + session.table() + " WHERE 1 = 0";
    }

    private String ddl(String script) {
        try {
            return new ClassPathResource(script, Table.class.getClassLoader())
                    .getContentAsString(StandardCharsets.UTF_8)
                    .replace(defaultName(), name)
                    .strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String creation() {
        return columns.equals(columnsOfFormat1) ? "-" : "-v2-";
    }

    private String script(Vendor vendor, String kind) {
        return RESOURCES + role + kind + vendor.schemaName() + ".sql";
    }

    private String defaultName() {
        return "exclusive_" + role;
    }

    private String renaming() {
        return name.equals(defaultName()) ? "" : " with the table renamed";
    }
}
