package io.exclusiveschedule.spring.internal.observe;

import io.exclusiveschedule.internal.status.Diagnosis;
import io.exclusiveschedule.internal.status.JobSnapshot;
import io.exclusiveschedule.spring.internal.trigger.KnownJob;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** One job's cluster-wide gauges. A scrape never calls the store: it sees what the last read left. */
final class JobGauges {

    private final KnownJob job;
    private final MeterRegistry registry;
    private final List<Meter> gauges = new ArrayList<>();

    JobGauges(KnownJob job, MeterRegistry registry) {
        this.job = job;
        this.registry = registry;
        flag(
                "paused",
                "1 while the whole job is paused",
                seen -> seen.own().record().paused());
        flag(
                "attention",
                "1 while the job needs attention",
                seen -> Diagnosis.of(seen).needsAttention());
        flag(
                "holder.lost",
                "1 from when a holder died or lost the store until a success",
                JobSnapshot::hasLostItsHolder);
        if (job.hasDynamicName() || job.forEach().isPresent()) {
            count(
                    "keys.failed",
                    "Keys or dynamic names that have failed and not succeeded since",
                    JobSnapshot::failedParts);
            count("keys.paused", "Keys or dynamic names that are paused", JobSnapshot::pausedParts);
        }
        if (!job.hasDynamicName()) {
            age("last.success.age", "Time since the job last succeeded on any node", seen -> Optional.of(seen.since()));
            age("overdue", "Time since the first tick that no success has followed", JobSnapshot::dueAt);

            count(
                    "ticks.owed",
                    "Ticks that the job, or its key that is furthest behind, has yet to do",
                    JobSnapshot::owedTicks);
        }
    }

    boolean show(KnownJob other) {
        return job.equals(other);
    }

    void remove() {
        gauges.forEach(registry::remove);
    }

    private void flag(String name, String description, Predicate<JobSnapshot> value) {
        count(name, description, seen -> value.test(seen) ? 1 : 0);
    }

    private void count(String name, String description, ToLongFunction<JobSnapshot> value) {
        gauges.add(Gauge.builder(RunMeters.PREFIX + name, () -> value.applyAsLong(job.lastSeen()))
                .tag(RunMeters.JOB_TAG, job.name())
                .description(description)
                .register(registry));
    }

    /** These go on growing between reads, and while the store is down. */
    private void age(String name, String description, Function<JobSnapshot, Optional<Instant>> since) {
        Supplier<Number> millis = () -> since.apply(job.lastSeen())
                .map(time -> Math.max(0, Duration.between(time, job.storeTime()).toMillis()))
                .orElse(0L);
        gauges.add(TimeGauge.builder(RunMeters.PREFIX + name, millis, TimeUnit.MILLISECONDS)
                .tag(RunMeters.JOB_TAG, job.name())
                .description(description)
                .register(registry));
    }
}
