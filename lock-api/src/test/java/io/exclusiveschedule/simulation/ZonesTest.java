package io.exclusiveschedule.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.internal.lease.LeasesBuilder;
import io.exclusiveschedule.internal.lease.ManualWorkers;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.internal.record.WallClock;
import io.exclusiveschedule.internal.schedule.Attempt;
import io.exclusiveschedule.internal.schedule.ClusterScheduler;
import io.exclusiveschedule.internal.schedule.Dispatcher;
import io.exclusiveschedule.internal.schedule.JobHost;
import io.exclusiveschedule.internal.schedule.Plan;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Seeded histories of a nightly job across a change of the clocks, on nodes whose default zones may differ. */
class ZonesTest {

    private static final List<String> ZONES =
            List.of("Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "Asia/Tokyo", "UTC");

    /** Two days before the clocks change in one of those zones. */
    private static final List<String> STARTS =
            List.of("2026-03-06", "2026-03-27", "2026-04-03", "2026-10-02", "2026-10-23", "2026-10-30");

    private static final LockSpec JOB = LockSpec.named("nightly");

    @Test
    void eachLocalTimeRunsOnce() {
        for (long seed = 0; seed < Long.getLong("histories", 500); seed++) {
            Random random = new Random(seed * 0x9E3779B97F4A7C15L);
            LocalDate first = LocalDate.parse(STARTS.get(random.nextInt(STARTS.size())));
            LocalTime night = LocalTime.of(1 + random.nextInt(3), 15 * random.nextInt(4));
            // At this time it is the afternoon or the evening before in all of the zones.
            ManualWorkers time = new ManualWorkers(first.atTime(11, 0).toInstant(ZoneOffset.UTC), seed);
            InMemoryLockProvider store = new InMemoryLockProvider(time::instant);
            List<LocalDate> nights = new ArrayList<>();
            List<Node> nodes = new ArrayList<>();
            for (int i = random.nextInt(3); i >= 0; i--) {
                nodes.add(new Node(time, store, ZoneId.of(ZONES.get(random.nextInt(ZONES.size()))), night, nights));
            }
            for (int day = 0; day < 5; day++) {
                time.advance(Duration.ofDays(1));
                // A node restarts in another zone.
                nodes.remove(random.nextInt(nodes.size())).workers.shutdown();
                nodes.add(new Node(time, store, ZoneId.of(ZONES.get(random.nextInt(ZONES.size()))), night, nights));
            }
            assertThat(nights)
                    .as("seed " + seed)
                    .isEqualTo(first.plusDays(1).datesUntil(first.plusDays(6)).toList());
        }
    }

    private static final class Node implements JobHost {

        final ManualWorkers workers;
        private final ZoneId zone;
        private final List<LocalDate> nights;
        private final Dispatcher dispatcher;

        Node(ManualWorkers time, LockProvider store, ZoneId zone, LocalTime night, List<LocalDate> nights) {
            this.workers = new ManualWorkers(time);
            this.zone = zone;
            this.nights = nights;
            this.dispatcher = new ClusterScheduler(
                            new LeasesBuilder().provider(store).build(workers))
                    .register(JOB, Plan.Kind.WHOLE, null, this);
            Schedule schedule = Schedule.cron("nightly", new WallClock(night.toString(), () -> zone, after -> {
                LocalDateTime today = after.with(night);
                return today.isAfter(after) ? today : today.plusDays(1);
            }));
            dispatcher.add(schedule);
            dispatcher.deploy();
            fireAfter(schedule, workers.instant());
        }

        private void fireAfter(Schedule schedule, Instant time) {
            Instant tick = schedule.dueAfter(time).orElseThrow();
            var unused = workers.schedule(
                    () -> {
                        dispatcher.fired(schedule, tick);
                        fireAfter(schedule, tick);
                    },
                    Duration.between(workers.instant(), tick).toNanos());
        }

        @Override
        public void call(Attempt attempt) {
            Optional.ofNullable(attempt.start(JOB).run()).ifPresent(run -> {
                nights.add(LocalDate.ofInstant(run.lease().tick().orElseThrow(), zone));
                run.finish(null);
            });
        }

        @Override
        public boolean offer(Runnable task) {
            return !workers.schedule(task, 0).isCancelled();
        }

        @Override
        public boolean isLive(Schedule schedule) {
            return true;
        }
    }
}
