package io.exclusiveschedule.drills;

/** What can be drilled. */
enum Backend {
    POSTGRESQL("jdbc"),
    MARIADB("jdbc"),
    REDIS("redis"),
    REDIS_REGISTRY("redis-registry"),
    REDISSON("redisson"),
    MONGO("mongo"),
    /** A replica set of three. */
    MONGO_SET("mongo"),
    /** Three masters, with a replica for the one that has the records. */
    REDIS_CLUSTER("redis");

    /** The value of {@code exclusive-schedule.backend}. */
    final String property;

    Backend(String property) {
        this.property = property;
    }

    /** Whether the store is a group of servers, one of which can take over from another. */
    boolean failsOver() {
        return this == MONGO_SET || this == REDIS_CLUSTER;
    }

    boolean has(Variant variant) {
        return switch (variant) {
            case OVERLAP -> true;
            // The released drill has no client for a Redis Cluster.
            case MIXED -> this != REDIS_CLUSTER;
            // mongod hangs at its start under libfaketime.
            case CLOCK_STEPS -> this != MONGO && !failsOver();
            case TLS -> this == POSTGRESQL || isLoneRedis();
        };
    }

    boolean isLoneRedis() {
        return property.startsWith("redis") && !failsOver();
    }
}
