package io.exclusiveschedule.shedlock;

import com.zaxxer.hikari.HikariDataSource;
import io.exclusiveschedule.test.server.RedisServer;
import io.exclusiveschedule.test.server.SqlServer;
import javax.sql.DataSource;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.provider.jdbctemplate.JdbcTemplateLockProvider;
import net.javacrumbs.shedlock.provider.redis.spring.RedisLockProvider;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.jdbc.core.JdbcTemplate;

/** Real ShedLock providers, set up in the ways that applications have them. */
enum OldStores {
    JDBC_ON_DATABASE_TIME,
    JDBC_ON_NODE_TIME,
    REDIS;

    static final DataSource POSTGRES = postgres();
    private static final LettuceConnectionFactory LETTUCE = lettuce();

    LockProvider provider() {
        JdbcTemplateLockProvider.Configuration.Builder jdbc =
                JdbcTemplateLockProvider.Configuration.builder().withJdbcTemplate(new JdbcTemplate(POSTGRES));
        return switch (this) {
            case JDBC_ON_DATABASE_TIME ->
                new JdbcTemplateLockProvider(jdbc.usingDbTime().build());
            case JDBC_ON_NODE_TIME -> new JdbcTemplateLockProvider(jdbc.build());
            case REDIS -> new RedisLockProvider(LETTUCE);
        };
    }

    private static DataSource postgres() {
        SqlServer server = SqlServer.shared(SqlServer.Kind.POSTGRESQL);
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(server.jdbcUrl());
        pool.setUsername(server.username());
        pool.setPassword(server.password());
        new JdbcTemplate(pool)
                .execute("CREATE TABLE shedlock (name VARCHAR(64) PRIMARY KEY, lock_until TIMESTAMP NOT NULL,"
                        + " locked_at TIMESTAMP NOT NULL, locked_by VARCHAR(255) NOT NULL)");
        return pool;
    }

    private static LettuceConnectionFactory lettuce() {
        LettuceConnectionFactory factory = new LettuceConnectionFactory(
                RedisServer.shared().host(), RedisServer.shared().port());
        factory.start();
        return factory;
    }
}
