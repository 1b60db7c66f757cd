package io.exclusiveschedule.benchmarks;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.jdbc.JdbcLockProvider;
import io.exclusiveschedule.jdbc.SchemaInitialization;
import java.util.ArrayList;
import java.util.List;
import org.bson.Document;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.core.Cursor;
import org.springframework.data.redis.core.ScanOptions;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;

/** The tables or keys of one run on one server. It changes nothing whose name lacks the run's prefix. */
final class Workspace implements AutoCloseable {

    private static final int KEYS_PER_CALL = 1_000;

    final Site site;

    /** The product and version that answered. */
    final String server;

    private final Clients clients;
    private volatile boolean stopped;
    private boolean closed;

    Workspace(Site site) {
        this.site = site;
        this.clients = new Clients(site);
        try {
            this.server = identify();
        } catch (RuntimeException e) {
            clients.close();
            throw new IllegalArgumentException(
                    "Cannot reach " + site + ": "
                            + site.withoutAddress(
                                    NestedExceptionUtils.getMostSpecificCause(e).toString())
                            + ". Check the address, user and password",
                    e);
        }
    }

    /** Gives the next measurement empty tables, or no keys. */
    synchronized void reset() {
        if (stopped) {
            throw new IllegalStateException("The run was stopped");
        }
        remove();
        if (site.store().isSql()) {
            createTables();
        } else if (site.store() == Store.MONGODB) {
            // Creates the index, whose upkeep is part of our cost.
            Checks.that(clients.provider(Contender.OURS).checkSetUp().isEmpty(), "MongoDB is not set up");
        }
    }

    /** No further measurement may begin. */
    void stop() {
        stopped = true;
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            try (clients) {
                remove();
            }
        }
    }

    private String identify() {
        if (site.store() == Store.MEMORY) {
            return "in the JVM";
        }
        if (site.store() == Store.REDIS) {
            try (RedisConnection connection = clients.lettuce().getConnection()) {
                return requireNonNull(connection.serverCommands().info("server"))
                        .getProperty("redis_version");
            }
        }
        if (site.store() == Store.MONGODB) {
            Document build = clients.mongo().runCommand(new Document("buildInfo", 1));
            return build.getString("version")
                    + (build.getBoolean("debug", false) ? " (a debug build, which is slow)" : "");
        }
        ConnectionCallback<String> version =
                connection -> connection.getMetaData().getDatabaseProductVersion();
        return new JdbcTemplate(clients.pool()).execute(version);
    }

    private void createTables() {
        List<String> problems = JdbcLockProvider.builder(clients.pool())
                .table(site.lockTable())
                .initializeSchema(SchemaInitialization.ALWAYS)
                .build()
                .checkSetUp();
        if (!problems.isEmpty()) {
            throw new IllegalStateException(String.join("; ", problems));
        }
        JdbcTemplate sql = new JdbcTemplate(clients.pool());
        String time = site.store() == Store.MARIADB ? "TIMESTAMP(3)" : "TIMESTAMP";
        sql.execute("CREATE TABLE " + site.shedLockTable() + " (name VARCHAR(64) NOT NULL, lock_until " + time
                + " NOT NULL, locked_at " + time + " NOT NULL DEFAULT CURRENT_TIMESTAMP(3),"
                + " locked_by VARCHAR(255) NOT NULL, PRIMARY KEY (name))");
        sql.execute("CREATE TABLE " + site.floorTable() + " (id INTEGER PRIMARY KEY, writes BIGINT NOT NULL)");
        sql.execute("INSERT INTO " + site.floorTable() + " VALUES (1, 0)");
    }

    private void remove() {
        List<String> tables = List.of(
                site.lockTable(), site.shedLockTable(), site.floorTable(), site.historyTable(), site.tasksTable());
        if (site.store().isSql()) {
            tables.forEach(table -> new JdbcTemplate(clients.pool()).execute("DROP TABLE IF EXISTS " + table));
            if (site.store() == Store.POSTGRESQL) {
                new JdbcTemplate(clients.pool()).execute("DROP SCHEMA IF EXISTS " + site.prefix() + " CASCADE");
            }
        } else if (site.store() == Store.MONGODB) {
            tables.forEach(
                    collection -> clients.mongo().getCollection(collection).drop());
        } else if (site.store() == Store.REDIS) {
            removeKeys(new StringRedisTemplate(clients.lettuce()));
        }
    }

    // Redisson puts a prefix of its own before the lock's name in some keys.
    private void removeKeys(StringRedisTemplate redis) {
        ScanOptions ours = ScanOptions.scanOptions()
                .match("*" + site.prefix() + "*")
                .count(KEYS_PER_CALL)
                .build();
        try (Cursor<String> keys = redis.scan(ours)) {
            while (keys.hasNext()) {
                List<String> batch = new ArrayList<>();
                while (keys.hasNext() && batch.size() < KEYS_PER_CALL) {
                    batch.add(keys.next());
                }
                redis.unlink(batch);
            }
        }
    }
}
