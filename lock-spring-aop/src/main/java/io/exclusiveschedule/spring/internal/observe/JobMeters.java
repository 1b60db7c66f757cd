package io.exclusiveschedule.spring.internal.observe;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.SkipReason;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One job's timers and counters. All are there at zero from the start, so that the first event is an increase. */
final class JobMeters {

    // A node sees a forced release as a lost lease, and a job that did not start as a skip.
    private static final Set<Outcome> ENDINGS = EnumSet.complementOf(EnumSet.of(Outcome.FORCED, Outcome.NOT_STARTED));

    private final MeterRegistry registry;
    private final Tags job;
    private final Map<Series, Meter> meters = new HashMap<>();

    /** A meter's name, and the value of its further tag. */
    private record Series(String name, @Nullable Enum<?> value) {}

    JobMeters(MeterRegistry registry, String job) {
        this.registry = registry;
        this.job = Tags.of(RunMeters.JOB_TAG, job);
        ENDINGS.forEach(outcome -> timer("runs", outcome, "Runs that ended on this node"));
        EnumSet.allOf(SkipReason.class).forEach(reason -> counter("skips", reason, "Calls that did not run"));
        EnumSet.allOf(RunEvent.Step.class)
                .forEach(step -> counter("store.failures", step, "Calls to the lock store that failed"));
        timer("renewals", null, "Calls that renewed leases");
        timer("tick.delay", null, "Time from a tick to the start of its run");
        counter("leases.lost", null, "Leases that ended before their job did");
        counter("ticks.given.up", null, "Times that a tick was given up without success");
        counter("takeovers", null, "Runs that began in the place of a holder which had died");
        counter("overruns", null, "Runs that were still going at a cron tick, which was skipped");
    }

    void expectKeys() {
        ENDINGS.forEach(outcome -> timer("key.runs", outcome, "Runs of keys that ended on this node"));
    }

    void record(RunEvent event) {
        if (event instanceof RunEvent.Started started) {
            if (started.firing().kind() == Firing.Kind.CRON && started.key().isEmpty()) {
                long late = started.at().toEpochMilli() - started.firing().millis();
                timer("tick.delay", null, null).record(Duration.ofMillis(Math.max(0, late)));
            }
        } else if (event instanceof RunEvent.Finished finished) {
            timer(finished.key().isPresent() ? "key.runs" : "runs", finished.outcome(), null)
                    .record(finished.duration());
        } else if (event instanceof RunEvent.Renewed renewed) {
            timer("renewals", null, null).record(renewed.duration());
        } else if (event instanceof RunEvent.Skipped skipped) {
            count("skips", skipped.reason());
        } else if (event instanceof RunEvent.StoreFailed failed) {
            count("store.failures", failed.step());
        } else if (event instanceof RunEvent.LeaseLost) {
            count("leases.lost", null);
        } else if (event instanceof RunEvent.GaveUp) {
            count("ticks.given.up", null);
        } else if (event instanceof RunEvent.TookOver) {
            count("takeovers", null);
        } else if (event instanceof RunEvent.Overran) {
            count("overruns", null);
        }
    }

    void remove() {
        meters.values().forEach(registry::remove);
    }

    private void count(String name, @Nullable Enum<?> value) {
        counter(name, value, null).increment();
    }

    private Timer timer(String name, @Nullable Enum<?> value, @Nullable String description) {
        return (Timer) meters.computeIfAbsent(
                new Series(name, value),
                absent -> Timer.builder(RunMeters.PREFIX + name)
                        .description(description)
                        .tags(tags(value))
                        .register(registry));
    }

    private Counter counter(String name, @Nullable Enum<?> value, @Nullable String description) {
        return (Counter) meters.computeIfAbsent(
                new Series(name, value),
                absent -> Counter.builder(RunMeters.PREFIX + name)
                        .description(description)
                        .tags(tags(value))
                        .register(registry));
    }

    private Tags tags(@Nullable Enum<?> value) {
        if (value == null) {
            return job;
        }
        String tag = value instanceof Outcome ? "outcome" : value instanceof SkipReason ? "reason" : "step";
        return job.and(tag, value.name().toLowerCase(Locale.ROOT));
    }
}
