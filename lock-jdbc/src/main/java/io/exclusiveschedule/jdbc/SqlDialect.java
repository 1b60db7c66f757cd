package io.exclusiveschedule.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.stream.Stream;

/**
 * What differs between databases. The four constants are detected without being asked for; {@link #of} describes
 * another database, which then gets standard SQL. Immutable.
 */
public final class SqlDialect {

    // Every statement is a transaction of its own, so each of these clocks is the real time of its arrival.

    /** PostgreSQL. */
    public static final SqlDialect POSTGRESQL = new SqlDialect(
            "PostgreSQL",
            Family.POSTGRESQL,
            "CAST(date_part('epoch', statement_timestamp()) * 1000000 AS BIGINT)",
            "FOR NO KEY UPDATE SKIP LOCKED");

    /** MySQL 8 or later. */
    public static final SqlDialect MYSQL = new SqlDialect(
            "MySQL",
            Family.MYSQL,
            "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))",
            "FOR UPDATE SKIP LOCKED");

    /** MariaDB 10.6 or later. */
    public static final SqlDialect MARIADB =
            new SqlDialect("MariaDB", Family.MYSQL, MYSQL.epochMicros, MYSQL.skipLocked);

    /** H2 2.2 or later. */
    public static final SqlDialect H2 = new SqlDialect(
            "H2",
            Family.H2,
            "CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP(6)) * 1000000 AS BIGINT)",
            "FOR UPDATE SKIP LOCKED");

    /** Databases that share their statements and their DDL. */
    enum Family {
        POSTGRESQL,
        MYSQL,
        H2,
        STANDARD
    }

    private final String name;
    private final Family family;
    private final String epochMicros;
    private final String skipLocked;

    private SqlDialect(String name, Family family, String epochMicros, String skipLocked) {
        this.name = name;
        this.family = family;
        this.epochMicros = epochMicros;
        this.skipLocked = skipLocked;
    }

    /**
     * Describes a database that has {@code CASE}, {@code GREATEST}, {@code LEAST}, {@code FLOOR} and READ COMMITTED. The
     * application creates its tables. Run the contract suite of {@code lock-test} on it before relying on it.
     *
     * @param name for messages
     * @param epochMicros an SQL expression for the database's time as whole microseconds since 1970 UTC, whatever the
     *     session's time zone, with one value throughout a statement
     */
    public static SqlDialect of(String name, String epochMicros) {
        if (epochMicros.isBlank()) {
            throw new IllegalArgumentException("epochMicros of the dialect \"" + name
                    + "\" is blank: give an SQL expression for the microseconds since 1970 UTC");
        }
        return new SqlDialect(name, Family.STANDARD, "(" + epochMicros + ")", "");
    }

    /**
     * The ending that makes a {@code SELECT} pass over rows that another connection has locked, such as {@code FOR
     * UPDATE SKIP LOCKED}. Without one, a locked row holds up the renewal of the leases in its batch.
     */
    public SqlDialect withSkipLocked(String clause) {
        return new SqlDialect(name, family, epochMicros, clause);
    }

    @Override
    public String toString() {
        return name;
    }

    static SqlDialect detect(DatabaseMetaData database) throws SQLException {
        String product = database.getDatabaseProductName();
        return Stream.of(POSTGRESQL, MARIADB, MYSQL, H2)
                .filter(dialect -> dialect.name.equalsIgnoreCase(product))
                .findFirst()
                .orElseThrow(() -> new SetUpException("The database \"" + product
                        + "\" is not PostgreSQL, MariaDB, MySQL or H2: use one of those, or describe it with"
                        + " SqlDialect.of(...), as a bean or through the builder"));
    }

    Family family() {
        return family;
    }

    String epochMicros() {
        return epochMicros;
    }

    String epochMillis() {
        return switch (family) {
            case POSTGRESQL, H2 -> "(" + epochMicros + " / 1000)";
            case MYSQL -> "(" + epochMicros + " DIV 1000)";
            case STANDARD -> "FLOOR(" + epochMicros + " / 1000)";
        };
    }

    /** A parameter as a value for the columns {@code name} and {@code job}, which in H2 are bytes. */
    String asName(String parameter) {
        return family == Family.H2 ? "CAST(" + parameter + " AS VARBINARY)" : parameter;
    }

    String skipLocked() {
        return skipLocked;
    }

    /**
     * A power of two under Oracle's and MariaDB's 1,000 values in a list, and SQL Server's 2,100 parameters at four for
     * each lease. On H2 the time for each value grows with the list.
     */
    int longestList() {
        return family == Family.H2 ? 128 : 512;
    }

    /** Whether a statement at this level sees only committed rows, and waits for a rival where others would fail. */
    boolean worksAt(int isolation) {
        return isolation == Connection.TRANSACTION_READ_COMMITTED
                || (family == Family.MYSQL && isolation == Connection.TRANSACTION_REPEATABLE_READ);
    }

    /** H2 would keep a statement's timeout for the rest of the session. Its own lock timeout ends a wait. */
    boolean takesQueryTimeout() {
        return family != Family.H2;
    }
}
