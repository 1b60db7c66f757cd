package io.exclusiveschedule.jdbc;

/** When a missing table is created, and an old one upgraded. That happens at the first contact with the database, and nodes may race for it. */
public enum SchemaInitialization {
    /** Only in an in-memory database. */
    EMBEDDED,
    /** In any database. */
    ALWAYS,
    /** The application's own migrations do it. */
    NEVER
}
