package io.exclusiveschedule.spring.internal.settings;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockSpec;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.core.env.Environment;

/** The {@code exclusive-schedule} properties. A bad one becomes a problem and is otherwise left at its default. */
public final class Settings {
    public static final String PREFIX = "exclusive-schedule.";

    private static final Duration DEFAULT_REFRESH = Duration.ofSeconds(15);

    private final PropertyBinding binding;
    private final Properties properties;

    private Settings(PropertyBinding binding) {
        this.binding = binding;
        this.properties = binding.bind(Properties.class);
    }

    public static Settings read(Environment environment, Problems problems) {
        Settings settings = new Settings(new PropertyBinding(environment, problems));
        // Each is tried once, so that a value beyond its limits is heard of at start-up.
        settings.withDefaults(LockSpec.named("trial"));
        settings.configure(ExclusiveRunner.builder(new InMemoryLockProvider()));
        settings.metricsRefreshInterval();
        return settings;
    }

    public String backend() {
        return properties.backend;
    }

    public String defaultCondition() {
        return properties.defaults.condition;
    }

    public Duration metricsRefreshInterval() {
        return binding.apply(
                "metrics.refresh-interval",
                properties.metrics.refreshInterval,
                DEFAULT_REFRESH,
                (byDefault, chosen) -> checkedRefresh(chosen));
    }

    public LockSpec withDefaults(LockSpec spec) {
        Defaults set = properties.defaults;
        spec = binding.apply("defaults.lock-at-most-for", set.lockAtMostFor, spec, LockSpec::withLockAtMostFor);
        spec = binding.apply("defaults.lock-at-least-for", set.lockAtLeastFor, spec, LockSpec::withLockAtLeastFor);
        return binding.apply("defaults.max-run-time", set.maxRunTime, spec, LockSpec::withMaxRunTime);
    }

    public ExclusiveRunner.Builder configure(ExclusiveRunner.Builder runner) {
        runner = binding.apply(
                "shutdown-timeout", properties.shutdownTimeout, runner, ExclusiveRunner.Builder::shutdownTimeout);
        runner =
                binding.apply("max-clock-skew", properties.maxClockSkew, runner, ExclusiveRunner.Builder::maxClockSkew);
        return binding.apply(
                "interrupt-on-loss", properties.interruptOnLoss, runner, ExclusiveRunner.Builder::interruptOnLoss);
    }

    private static Duration checkedRefresh(Duration interval) {
        if (interval.compareTo(Duration.ofMillis(100)) < 0 || interval.compareTo(Duration.ofHours(1)) > 0) {
            throw new IllegalArgumentException("Use a duration from 100ms to 1h");
        }
        return interval;
    }

    /** Null stands for the default. */
    @ConfigurationProperties("exclusive-schedule")
    record Properties(
            @DefaultValue("") String backend,
            @DefaultValue Defaults defaults,
            @DefaultValue Metrics metrics,
            @Nullable Duration shutdownTimeout,
            @Nullable Duration maxClockSkew,
            @Nullable Boolean interruptOnLoss) {}

    record Defaults(
            @Nullable Duration lockAtMostFor,
            @Nullable Duration lockAtLeastFor,
            @Nullable Duration maxRunTime,
            @DefaultValue("") String condition) {}

    record Metrics(@Nullable Duration refreshInterval) {}
}
