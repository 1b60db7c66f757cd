package io.exclusiveschedule.jdbc;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The properties under {@code exclusive-schedule.jdbc}. A blank value is the default. */
@ConfigurationProperties("exclusive-schedule.jdbc")
record JdbcProperties(
        @DefaultValue("embedded") SchemaInitialization initializeSchema,
        @DefaultValue(JdbcLockProvider.DEFAULT_TABLE) String table,
        @DefaultValue("5s") Duration timeLimit) {

    JdbcProperties {
        table = table.isBlank()
                ? JdbcLockProvider.DEFAULT_TABLE
                : Table.checkedName("exclusive-schedule.jdbc.table", table);
        Database.checkedTimeLimit("exclusive-schedule.jdbc.time-limit", timeLimit);
    }
}
