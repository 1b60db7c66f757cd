package io.exclusiveschedule.drills;

import io.exclusiveschedule.test.server.FaultyLink;
import io.exclusiveschedule.test.server.MongoServer;
import io.exclusiveschedule.test.server.SqlServer;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A drill's servers. The jobs' tables share an SQL backend's database and link. Beside another store they have a PostgreSQL that no
 * fault touches, so that a holder who is cut off from its lock can still try to commit.
 */
final class Store implements AutoCloseable {

    final LockStore locks;
    final Tables tables;

    private final Backend backend;
    private final SqlServer sql;
    private final @Nullable StoreClock clock;
    private final @Nullable Certificate tls;

    Store(Backend backend, Set<Variant> variants) throws IOException, InterruptedException, SQLException {
        this.backend = backend;
        clock = variants.contains(Variant.CLOCK_STEPS) ? new StoreClock() : null;
        tls = variants.contains(Variant.TLS) ? new Certificate() : null;
        sql = SqlServer.start(
                backend == Backend.MARIADB ? SqlServer.Kind.MARIADB : SqlServer.Kind.POSTGRESQL,
                tls == null ? new String[0] : tls.postgresOptions());
        locks = switch (backend) {
            case POSTGRESQL ->
                new SqlLockStore(sql, "LOCK TABLE exclusive_lock", tls == null ? "" : tls.postgresParameters());
            case MARIADB -> new SqlLockStore(sql, "LOCK TABLES exclusive_lock WRITE", "");
            case REDIS, REDIS_REGISTRY -> RedisLockStore.start("lettuce", tls);
            case REDISSON -> RedisLockStore.start("redisson", tls);
            case MONGO -> new MongoLockStore(MongoServer.startReplicaSet());
            case MONGO_SET -> new MongoSetLockStore();
            case REDIS_CLUSTER -> new RedisClusterLockStore();
        };
        if (clock != null) {
            locks.restartWith(clock.environment());
        }
        tables = new Tables(sql);
        tables.create();
    }

    /** The Spring properties of a node that reaches its lock store through that link. Of two alike the later wins. */
    List<String> propertiesFor(FaultyLink link) {
        List<String> properties = new ArrayList<>(List.of(
                "exclusive-schedule.backend=" + backend.property,
                "drill.sql.jdbc-url=" + sql.jdbcUrl(),
                "drill.sql.username=" + sql.username(),
                "drill.sql.password=" + sql.password()));
        properties.addAll(locks.propertiesFor(link));
        if (tls != null) {
            properties.addAll(tls.nodeProperties());
        }
        return properties;
    }

    StoreClock clock() {
        return Objects.requireNonNull(clock);
    }

    @Override
    public void close() throws IOException {
        locks.close();
        sql.close();
        if (clock != null) {
            clock.close();
        }
        if (tls != null) {
            tls.close();
        }
    }
}
