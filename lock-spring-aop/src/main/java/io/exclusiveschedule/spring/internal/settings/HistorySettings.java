package io.exclusiveschedule.spring.internal.settings;

import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.HistoryLimits;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.core.env.Environment;

/** The {@code exclusive-schedule.history} properties. A bad one becomes a problem and is left at its default. */
public record HistorySettings(boolean enabled, HistoryLimits limits, boolean exceptionText) {
    /** History is on by default where the dashboard is there to show it. */
    public static HistorySettings read(Environment environment, boolean hasDashboard, Problems problems) {
        PropertyBinding binding = new PropertyBinding(environment, problems);
        Properties set = binding.bind(Properties.class);
        HistoryLimits limits = HistoryLimits.defaults();
        limits = binding.apply("history.max-successes", set.maxSuccesses, limits, HistoryLimits::withMaxSuccesses);
        limits = binding.apply("history.max-failures", set.maxFailures, limits, HistoryLimits::withMaxFailures);
        limits = binding.apply("history.max-failed-keys", set.maxFailedKeys, limits, HistoryLimits::withMaxFailedKeys);
        limits = binding.apply("history.max-age", set.maxAge, limits, HistoryLimits::withMaxAge);
        return new HistorySettings(
                requireNonNullElse(set.enabled, hasDashboard), limits, requireNonNullElse(set.exceptionText, true));
    }

    /** Null stands for the default. */
    @ConfigurationProperties("exclusive-schedule.history")
    record Properties(
            @Nullable Boolean enabled,
            @Nullable Integer maxSuccesses,
            @Nullable Integer maxFailures,
            @Nullable Integer maxFailedKeys,
            @Nullable Duration maxAge,
            @Nullable Boolean exceptionText) {}
}
