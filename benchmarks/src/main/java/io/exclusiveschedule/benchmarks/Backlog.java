package io.exclusiveschedule.benchmarks;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.State;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.scheduling.annotation.Scheduled;

/** One node works off the ticks that a job with {@code everyTick} has owed since an outage. */
final class Backlog {

    private static final Duration PERIOD = Duration.ofMinutes(1);

    private final Clients clients;
    private final LockProvider store;
    private final Annotated.Faults faults = new Annotated.Faults();

    private Backlog(Clients clients) {
        this.clients = clients;
        this.store = clients.provider(Contender.OURS);
    }

    static List<Finding> measure(Plan plan, Clients clients) throws InterruptedException {
        Backlog backlog = new Backlog(clients);
        String schedule = backlog.scheduleOnRecord();
        int ticks = plan.many();
        backlog.workOff("warm-up", schedule, ticks / 2);
        Observer few = backlog.workOff("few", schedule, ticks / 10);
        Observer many = backlog.workOff("many", schedule, ticks);
        return List.of(Finding.of(
                "A backlog of " + Figures.count(ticks) + " ticks against " + Figures.count(ticks / 10),
                "%.1f s, %.1fx the time; %+.1f MB of heap",
                many.nanos / 1e9,
                (double) many.nanos / few.nanos,
                (many.heap - few.heap) / 1e6));
    }

    /** How a node writes down the job's schedule. */
    private String scheduleOnRecord() throws InterruptedException {
        String name = clients.site.prefix() + "-deployed";
        AnnotationConfigApplicationContext node = start(name, tick -> {});
        try (node) {
            Checks.await(() -> schedule(name).isPresent(), "the schedule was not recorded");
            return schedule(name).orElseThrow();
        }
    }

    private Optional<String> schedule(String name) {
        return Optional.ofNullable(store.read(List.of(name)).records().get(name))
                .map(record -> State.parse(name, record.state()).get(Fact.SCHEDULE));
    }

    /** Writes the record of a job that was deployed so many ticks ago and has been down since, and starts a node. */
    private Observer workOff(String suffix, String schedule, int ticks) throws InterruptedException {
        String name = clients.site.prefix() + "-" + suffix;
        Instant deployed = Instant.now().truncatedTo(ChronoUnit.MINUTES).minus(PERIOD.multipliedBy(ticks));
        State state = State.parse(name, null)
                .with(Fact.SCHEDULE, schedule)
                .with(Fact.SCHEDULE_SINCE, deployed)
                .with(Fact.EVERY_TICK_SINCE, deployed)
                .with(Fact.OLDEST_OWED, deployed.plus(PERIOD));
        Checks.that(
                store.replace(null, new LockRecord(name, name, null, null, false, false, null, state.text(), null)),
                "the job had a record");
        Observer observer = new Observer(deployed, ticks);
        AnnotationConfigApplicationContext node = start(name, observer);
        try (node) {
            Checks.await(() -> observer.nanos > 0 || !observer.inOrder, "the backlog was not worked off");
        }
        Checks.that(observer.inOrder, "a tick was left out, repeated or out of order");
        faults.check();
        return observer;
    }

    private AnnotationConfigApplicationContext start(String name, Consumer<Instant> body) {
        var node = Annotated.context(Map.of("bench.name", name));
        node.registerBean(Body.class, () -> new Body(body));
        Annotated.start(node, clients.provider(Contender.OURS), faults, EveryMinute.class);
        return node;
    }

    /** Times the first tick to the last, less the stop halfway in which it weighs the heap. */
    private static final class Observer implements Consumer<Instant> {

        private final Instant deployed;
        private final int ticks;
        private int seen;
        private long start;
        volatile boolean inOrder = true;
        volatile long heap;
        volatile long nanos;

        Observer(Instant deployed, int ticks) {
            this.deployed = deployed;
            this.ticks = ticks;
        }

        @Override
        public synchronized void accept(Instant tick) {
            long now = System.nanoTime();
            if (!tick.equals(deployed.plus(PERIOD.multipliedBy(++seen)))) {
                inOrder = false;
            }
            if (seen == 1) {
                start = now;
            }
            if (seen == ticks / 2) {
                weigh();
                start += System.nanoTime() - now;
            }
            if (seen == ticks) {
                nanos = now - start;
            }
        }

        private void weigh() {
            try {
                heap = Hold.liveHeap();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    record Body(Consumer<Instant> ofTick) {}

    static class EveryMinute {

        private final Body body;

        EveryMinute(Body body) {
            this.body = body;
        }

        @Scheduled(cron = "0 * * * * *", zone = "UTC")
        @ExclusiveSchedule(name = Annotated.NAME, everyTick = true, catchUpWithin = "30d")
        public void run() {
            body.ofTick.accept(Lease.current().tick().orElseThrow());
        }
    }
}
