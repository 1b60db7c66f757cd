package io.exclusiveschedule.spring.internal.observe;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordNames;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One job's timers and counters. Each is registered when the job is declared, or else at its first event. */
final class JobMeters {
    // A node sees a forced release as a lost lease, and a job that did not start as a skip.
    private static final Set<Outcome> ENDINGS = EnumSet.complementOf(EnumSet.of(Outcome.FORCED, Outcome.NOT_STARTED));

    private final MeterRegistry registry;
    private final Tags job;
    private final Map<Series, Meter> meters = new HashMap<>();

    /** A meter's name, and the value of its further tag. */
    private record Series(String name, @Nullable Enum<?> value) {}

    JobMeters(MeterRegistry registry, Tags job) {
        this.registry = registry;
        this.job = job;
    }

    /** Registers the series that such a job is likely to have, so that their first event is an increase. */
    void expect(JobTraits traits) {
        LockSpec spec = traits.spec();
        for (Outcome outcome : ENDINGS) {
            boolean inTimeOrLimited =
                    outcome != Outcome.TIMED_OUT || spec.maxRunTime().isPresent();
            // A round also times out when the next tick finds it open.
            if (inTimeOrLimited || traits.keyed()) {
                runs(outcome);
            }
            if (inTimeOrLimited && traits.keyed()) {
                keyRuns(outcome);
            }
        }
        Stream.of(SkipReason.values()).filter(traits::mayBeSkippedAs).forEach(this::skips);
        Stream.of(RunEvent.Step.values())
                .filter(step -> step != RunEvent.Step.FENCE || spec.fenced())
                .forEach(this::storeFailures);
        lostLeases();
        renewals();
        if (spec.rerunAbandoned() || !spec.retryAfter().isEmpty()) {
            givenUp();
        }
        if (traits.scheduled()) {
            tickDelay();
        }
    }

    void record(RunEvent event) {
        if (event instanceof RunEvent.Started started) {
            if (hasNominalTime(started.firing()) && !RecordNames.isReserved(started.name())) {
                long late = started.at().toEpochMilli() - started.firing().millis();
                tickDelay().record(Duration.ofMillis(Math.max(0, late)));
            }
        } else if (event instanceof RunEvent.Finished finished) {
            Outcome outcome = finished.outcome();
            (RecordNames.isReserved(finished.name()) ? keyRuns(outcome) : runs(outcome)).record(finished.duration());
        } else if (event instanceof RunEvent.Skipped skipped) {
            skips(skipped.reason()).increment();
        } else if (event instanceof RunEvent.StoreFailed failed) {
            storeFailures(failed.step()).increment();
        } else if (event instanceof RunEvent.LeaseLost) {
            lostLeases().increment();
        } else if (event instanceof RunEvent.GaveUp) {
            givenUp().increment();
        } else if (event instanceof RunEvent.Renewed renewed) {
            renewals().record(renewed.duration());
        }
    }

    void remove() {
        meters.values().forEach(registry::remove);
    }

    private static boolean hasNominalTime(Firing firing) {
        return firing.kind() == Firing.Kind.CRON;
    }

    private Timer runs(Outcome outcome) {
        return timer(new Series("runs", outcome), "Runs that ended on this node");
    }

    private Timer keyRuns(Outcome outcome) {
        return timer(new Series("key.runs", outcome), "Runs of keys that ended on this node");
    }

    private Timer renewals() {
        return timer(new Series("renewals", null), "Calls that renewed leases");
    }

    private Timer tickDelay() {
        return timer(new Series("tick.delay", null), "Time from a tick to the start of its run");
    }

    private Counter skips(SkipReason reason) {
        return counter(new Series("skips", reason), "Calls that did not run");
    }

    private Counter storeFailures(RunEvent.Step step) {
        return counter(new Series("store.failures", step), "Calls to the lock store that failed");
    }

    private Counter lostLeases() {
        return counter(new Series("leases.lost", null), "Leases that ended before their job did");
    }

    private Counter givenUp() {
        return counter(new Series("ticks.given.up", null), "Ticks whose reruns or retries ended without success");
    }

    private Timer timer(Series series, String description) {
        return (Timer) meters.computeIfAbsent(
                series,
                absent -> Timer.builder(RunMeters.PREFIX + series.name)
                        .description(description)
                        .tags(tags(series.value))
                        .register(registry));
    }

    private Counter counter(Series series, String description) {
        return (Counter) meters.computeIfAbsent(
                series,
                absent -> Counter.builder(RunMeters.PREFIX + series.name)
                        .description(description)
                        .tags(tags(series.value))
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
