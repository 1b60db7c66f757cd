package io.exclusiveschedule.spring.internal.settings;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Checks which backend is meant. It goes by the class path, so that every node of a cluster decides alike. */
public final class BackendChoice {

    public static final String AUTO_CONFIGURED_PROVIDER = "exclusiveScheduleLockProvider";

    private static final String PROPERTY = Settings.PREFIX + "backend";
    private static final String MEMORY = "memory";
    private static final String REDIS_CAUSE = "add spring-boot-starter-data-redis, or make one of several @Primary";
    private static final Backend PLAIN_REDIS =
            new Backend("redis", "redis.RedisLockProvider", "RedisConnectionFactory", REDIS_CAUSE);
    private static final List<Backend> BACKENDS = List.of(
            new Backend(
                    "jdbc",
                    "jdbc.JdbcLockProvider",
                    "DataSource",
                    "add spring-boot-starter-jdbc and a driver, and set spring.datasource.url"),
            PLAIN_REDIS,
            new Backend(
                    "redis-registry",
                    "redis.registry.RedisRegistryLockProvider",
                    "RedisConnectionFactory",
                    REDIS_CAUSE),
            new Backend(
                    "redisson",
                    "redisson.RedissonLockProvider",
                    "RedissonClient",
                    "declare one, or add Redisson's starter"),
            new Backend("mongo", "mongo.MongoLockProvider", "MongoClient", "add spring-boot-starter-data-mongodb"));

    private final String written;
    private final String chosen;
    private final List<Backend> present;

    public BackendChoice(String written, Predicate<String> onClassPath) {
        this.written = written;
        this.chosen = normalized(written);
        this.present = BACKENDS.stream()
                .filter(backend -> onClassPath.test("io.exclusiveschedule." + backend.providerClass))
                .toList();
    }

    /** What is wrong with the choice itself, whether or not a job needs it yet. */
    public Optional<String> problem(boolean ownProvider) {
        if (!chosen.isEmpty() && !chosen.equals(MEMORY) && named(BACKENDS).isEmpty()) {
            return Optional.of("The property " + PROPERTY + " is \"" + written + "\", which is no backend. Use one of "
                    + names(BACKENDS, ", ") + ", " + MEMORY);
        }
        if (chosen.isEmpty() && !ownProvider && candidates().size() > 1) {
            return Optional.of("More than one backend is on the class path: " + names(candidates(), " and ")
                    + ". A guess could split the cluster between two stores, so set " + PROPERTY + " to one of them");
        }
        return Optional.empty();
    }

    public boolean isMemory() {
        return chosen.equals(MEMORY);
    }

    /** Why there is no provider, and the cure. */
    public String whyNone() {
        Optional<Backend> wanted = chosen.isEmpty() ? candidates().stream().findFirst() : named(BACKENDS);
        if (wanted.isEmpty()) {
            return "There is no lock backend. Add lock-jdbc, lock-redis, lock-redis-registry, lock-redisson or lock-mongo, or declare"
                    + " a LockProvider bean; in tests, set " + PROPERTY + "=" + MEMORY;
        }
        Backend backend = wanted.get();
        if (!present.contains(backend)) {
            return "The property " + PROPERTY + " is \"" + written
                    + "\", but that backend is missing. Add the dependency" + " io.exclusiveschedule:lock-"
                    + backend.name;
        }
        return "The " + backend.name + " backend made no LockProvider. Most likely there is no " + backend.client
                + " bean: " + backend.likelyCause + ". Or Boot's auto-configuration is excluded or not in use, in which"
                + " case declare a LockProvider bean yourself. For tests and local development without the store, set "
                + PROPERTY + "=" + MEMORY + ", or put @AutoConfigureExclusiveSchedule on the test";
    }

    // Plain Redis comes along with the two backends that are built on it.
    private List<Backend> candidates() {
        boolean builtOn = present.stream()
                        .filter(backend -> backend.name.startsWith("redis"))
                        .count()
                > 1;
        return present.stream()
                .filter(backend -> !(builtOn && backend.equals(PLAIN_REDIS)))
                .toList();
    }

    private Optional<Backend> named(List<Backend> backends) {
        return backends.stream().filter(backend -> backend.name.equals(chosen)).findFirst();
    }

    private static String names(List<Backend> backends, String separator) {
        return backends.stream().map(Backend::name).collect(Collectors.joining(separator));
    }

    private static String normalized(String backend) {
        return backend.toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private record Backend(String name, String providerClass, String client, String likelyCause) {}

    public static final class MemoryChosen implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return normalized(PropertyBinding.binderOf(context.getEnvironment())
                            .bind(PROPERTY, String.class)
                            .orElseGet(() -> ""))
                    .equals(MEMORY);
        }
    }
}
