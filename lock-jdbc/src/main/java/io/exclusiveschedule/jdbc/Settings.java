package io.exclusiveschedule.jdbc;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a builder was told, which holds for all of its tables.
 *
 * @param dialect null to detect it
 */
record Settings(
        SchemaInitialization initialization, @Nullable SqlDialect dialect, Duration timeLimit) {}
