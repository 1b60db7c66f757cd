package io.exclusiveschedule.spring.internal.observe;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.trigger.KnownJob;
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
    // A node sees a forced release as a lost lease, and a job that did not start as a skip. Few jobs can time out.
    private static final Set<Outcome> ENDINGS =
            EnumSet.complementOf(EnumSet.of(Outcome.FORCED, Outcome.NOT_STARTED, Outcome.TIMED_OUT));

    private final MeterRegistry registry;
    private final Tags job;
    private final Map<Series, Meter> meters = new HashMap<>();

    /** A meter's name, and the value of its further tag. */
    private record Series(String name, @Nullable Enum<?> value) {}

    /** Registers the series that any job can have, so that their first event is an increase. */
    JobMeters(MeterRegistry registry, String job) {
        this.registry = registry;
        this.job = Tags.of(RunMeters.JOB_TAG, job);
        ENDINGS.forEach(this::runs);
        Stream.of(SkipReason.PAUSED, SkipReason.HELD, SkipReason.SHUTTING_DOWN, SkipReason.STORE_FAILURE)
                .forEach(this::skips);
        EnumSet.complementOf(EnumSet.of(RunEvent.Step.FENCE)).forEach(this::storeFailures);
        lostLeases();
        renewals();
    }

    /** Likewise those that this job's settings make likely. */
    void expect(KnownJob known) {
        LockSpec spec = known.spec();
        boolean keyed = known.forEach().isPresent();
        if (keyed) {
            ENDINGS.forEach(this::keyRuns);
        }
        // A round also times out when the next tick finds it open.
        if (keyed || spec.maxRunTime().isPresent()) {
            runs(Outcome.TIMED_OUT);
        }
        if (keyed && spec.maxRunTime().isPresent()) {
            keyRuns(Outcome.TIMED_OUT);
        }
        if (!spec.lockAtLeastFor().isZero()) {
            skips(SkipReason.TOO_SOON);
        }
        if (known.declarations().anyMatch(JobDeclaration::hasCondition)) {
            skips(SkipReason.CONDITION);
        }
        if (spec.fenced()) {
            storeFailures(RunEvent.Step.FENCE);
        }
        boolean scheduled =
                known.methodNames().isEmpty() || known.declarations().anyMatch(JobDeclaration::isScheduled);
        if (scheduled) {
            skips(SkipReason.TICK_SERVED);
            tickDelay();
            takeovers();
            overruns();
        }
        if (scheduled || spec.rerunAbandoned() || !spec.retryAfter().isEmpty()) {
            givenUp();
        }
    }

    void record(RunEvent event) {
        if (event instanceof RunEvent.Started started) {
            if (started.firing().kind() == Firing.Kind.CRON && started.key().isEmpty()) {
                long late = started.at().toEpochMilli() - started.firing().millis();
                tickDelay().record(Duration.ofMillis(Math.max(0, late)));
            }
        } else if (event instanceof RunEvent.Finished finished) {
            Outcome outcome = finished.outcome();
            (finished.key().isPresent() ? keyRuns(outcome) : runs(outcome)).record(finished.duration());
        } else if (event instanceof RunEvent.Skipped skipped) {
            skips(skipped.reason()).increment();
        } else if (event instanceof RunEvent.StoreFailed failed) {
            storeFailures(failed.step()).increment();
        } else if (event instanceof RunEvent.LeaseLost) {
            lostLeases().increment();
        } else if (event instanceof RunEvent.GaveUp) {
            givenUp().increment();
        } else if (event instanceof RunEvent.TookOver) {
            takeovers().increment();
        } else if (event instanceof RunEvent.Overran) {
            overruns().increment();
        } else if (event instanceof RunEvent.Renewed renewed) {
            renewals().record(renewed.duration());
        }
    }

    void remove() {
        meters.values().forEach(registry::remove);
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
        return counter(new Series("ticks.given.up", null), "Times that a tick was given up without success");
    }

    private Counter takeovers() {
        return counter(new Series("takeovers", null), "Runs that began in the place of a holder which had died");
    }

    private Counter overruns() {
        return counter(new Series("overruns", null), "Runs that were still going at a cron tick, which was skipped");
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
