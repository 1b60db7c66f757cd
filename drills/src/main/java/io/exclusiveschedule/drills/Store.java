package io.exclusiveschedule.drills;

import io.exclusiveschedule.test.server.FaultyLink;
import io.exclusiveschedule.test.server.RedisServer;
import io.exclusiveschedule.test.server.SqlServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A drill's servers. The ledger shares an SQL backend's database and link. Beside Redis it has a PostgreSQL that no
 * fault touches, so that a holder who is cut off from its lock can still try to commit.
 */
final class Store implements AutoCloseable {

    private final Backend backend;
    private final SqlServer sql;
    private final @Nullable RedisServer redis;

    Store(Backend backend) throws SQLException {
        this.backend = backend;
        sql = SqlServer.start(backend == Backend.MARIADB ? SqlServer.Kind.MARIADB : SqlServer.Kind.POSTGRESQL);
        redis = backend.isRedis() ? RedisServer.startAppendOnly() : null;
        try (Connection connection = sql.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE ledger (token BIGINT NOT NULL)");
        }
    }

    FaultyLink newLink() {
        return redis == null ? FaultyLink.to(sql.host(), sql.port()) : FaultyLink.to(redis.host(), redis.port());
    }

    /** The Spring properties of a node that reaches its lock store through that link. */
    List<String> propertiesFor(FaultyLink link) {
        List<String> properties = new ArrayList<>(List.of(
                "exclusive-schedule.backend=" + backend.property,
                "drill.sql.jdbc-url=" + (redis == null ? sql.jdbcUrl(link.port()) : sql.jdbcUrl()),
                "drill.sql.username=" + sql.username(),
                "drill.sql.password=" + sql.password()));
        if (redis != null) {
            properties.add("drill." + (backend == Backend.REDISSON ? "redisson" : "lettuce") + "-port=" + link.port());
        }
        return properties;
    }

    void stop() {
        onLockStore(SqlServer::stop, RedisServer::stop);
    }

    void crash() {
        onLockStore(SqlServer::kill, RedisServer::kill);
    }

    void wipeAndCrash() {
        Objects.requireNonNull(redis).command("FLUSHALL");
        crash();
    }

    void startAgain() {
        onLockStore(SqlServer::startAgain, RedisServer::startAgain);
    }

    private void onLockStore(Consumer<SqlServer> ifSql, Consumer<RedisServer> ifRedis) {
        if (redis == null) {
            ifSql.accept(sql);
        } else {
            ifRedis.accept(redis);
        }
    }

    Map<Long, Long> ledgerRowsByToken() throws SQLException {
        Map<Long, Long> counts = new TreeMap<>();
        try (Connection connection = sql.connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT token, COUNT(*) FROM ledger GROUP BY token")) {
            while (rows.next()) {
                counts.put(rows.getLong(1), rows.getLong(2));
            }
        }
        return counts;
    }

    @Override
    public void close() {
        if (redis != null) {
            redis.close();
        }
        sql.close();
    }
}
