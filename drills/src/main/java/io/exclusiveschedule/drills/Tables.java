package io.exclusiveschedule.drills;

import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Lock;
import io.exclusiveschedule.test.server.SqlServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** The tables that the fenced jobs write. None has a unique key. */
record Tables(SqlServer sql) {

    void create() throws SQLException {
        try (Connection connection = sql.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE ledger (token BIGINT NOT NULL)");
            statement.execute("CREATE TABLE chunk (tick BIGINT, token BIGINT, place INT)");
            statement.execute("CREATE TABLE invoice (tenant VARCHAR(9), tick BIGINT, token BIGINT,"
                    + " window_start BIGINT, window_end BIGINT)");
        }
    }

    /** What they hold, as events at that time. */
    List<Event> read(long time) throws SQLException {
        List<Event> events = new ArrayList<>();
        events.addAll(read(time, Kind.LEDGER_FINAL, Job.LEDGER, "'', token, 0, COUNT(*) FROM ledger GROUP BY token"));
        events.addAll(read(time, Kind.CHUNK, Job.IMPORT, "'', token, tick, place FROM chunk"));
        events.addAll(read(time, Kind.BILLED, Job.BILLING, "tenant, token, tick, 0 FROM invoice"));
        events.addAll(read(time, Kind.WINDOW, Job.BILLING, "tenant, token, window_end, window_start FROM invoice"));
        return events;
    }

    /** The query gives an event's key, token, tick and value. */
    private List<Event> read(long time, Kind kind, Job job, String query) throws SQLException {
        List<Event> events = new ArrayList<>();
        try (Connection connection = sql.connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT " + query)) {
            while (rows.next()) {
                String lock = new Lock(job, rows.getString(1)).toString();
                events.add(new Event(time, Event.STORE, kind, lock, rows.getLong(2), rows.getLong(3), rows.getLong(4)));
            }
        }
        return events;
    }
}
