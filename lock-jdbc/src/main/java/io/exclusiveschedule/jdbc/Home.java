package io.exclusiveschedule.jdbc;

/**
 * Where a table was found at the first contact. Every later statement goes there, because the application may leave
 * another schema or role on any pooled connection.
 *
 * @param table the name with its schema, as SQL
 * @param role the role that found it, as SQL, or nothing if it is unknown or the database has no such thing
 */
record Home(Vendor vendor, String table, String role) {}
