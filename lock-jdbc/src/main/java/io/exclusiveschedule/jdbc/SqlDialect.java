package io.exclusiveschedule.jdbc;

import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What differs between databases. The four constants are detected without being asked for; {@link #of} describes
 * another database, which then gets standard SQL. Immutable.
 */
public final class SqlDialect {

    /** PostgreSQL. */
    public static final SqlDialect POSTGRESQL = new SqlDialect(Postgres::new, "FOR NO KEY UPDATE SKIP LOCKED");

    /** MySQL 8 or later. */
    public static final SqlDialect MYSQL = new SqlDialect(clause -> new MySql(false, clause), "FOR UPDATE SKIP LOCKED");

    /** MariaDB 10.6 or later. */
    public static final SqlDialect MARIADB =
            new SqlDialect(clause -> new MySql(true, clause), "FOR UPDATE SKIP LOCKED");

    /** H2 2.2 or later. */
    public static final SqlDialect H2 = new SqlDialect(H2::new, "FOR UPDATE SKIP LOCKED");

    private final Function<String, Vendor> vendorWithClause;
    private final Vendor vendor;

    private SqlDialect(Function<String, Vendor> vendorWithClause, String skipLocked) {
        this.vendorWithClause = vendorWithClause;
        this.vendor = vendorWithClause.apply(skipLocked);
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
        return new SqlDialect(clause -> new Vendor(name, "", "(" + epochMicros + ")", clause), "");
    }

    /**
     * The ending that makes a {@code SELECT} pass over rows that another connection has locked, such as {@code FOR
     * UPDATE SKIP LOCKED}. Without one, a locked row holds up the renewal of the leases in its batch.
     */
    public SqlDialect withSkipLocked(String clause) {
        return new SqlDialect(vendorWithClause, clause);
    }

    @Override
    public String toString() {
        return vendor.toString();
    }

    static SqlDialect detect(DatabaseMetaData database) throws SQLException {
        String product = database.getDatabaseProductName();
        return Stream.of(POSTGRESQL, MARIADB, MYSQL, H2)
                .filter(dialect -> dialect.toString().equalsIgnoreCase(product))
                .findFirst()
                .orElseThrow(() -> new SetUpException("The database \"" + product
                        + "\" is not PostgreSQL, MariaDB, MySQL or H2: use one of those, or describe it with"
                        + " SqlDialect.of(...), as a bean or through the builder"));
    }

    Vendor vendor() {
        return vendor;
    }
}
