package io.exclusiveschedule;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.lease.LeasesBuilder;
import io.exclusiveschedule.internal.lease.ManualWorkers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.slf4j.LoggerFactory;

/** One runner in simulated time, with the default lease of 30 seconds. */
abstract class RunnerFixture {

    static final LockSpec JOB = LockSpec.named("job");

    final List<Runnable> hungRenewals = new ArrayList<>();
    boolean renewalsHang;

    final ManualWorkers workers = new ManualWorkers(Instant.parse("2026-01-01T00:00:00Z"), 0) {
        @Override
        public Executor newPool(String purpose, int size) {
            Executor atOnce = super.newPool(purpose, size);
            return task ->
                    (renewalsHang && purpose.equals("renewal") ? (Executor) hungRenewals::add : atOnce).execute(task);
        }
    };
    final InMemoryLockProvider records = new InMemoryLockProvider(workers::instant);
    final FaultyStore store = new FaultyStore(records);
    final List<RunEvent> events = new ArrayList<>();
    final Leases runner = builder().build(workers);

    private final ch.qos.logback.classic.Logger logger =
            (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(ExclusiveRunner.class);
    private final ListAppender<ILoggingEvent> log = new ListAppender<>();

    @BeforeEach
    void captureLog() {
        log.start();
        logger.addAppender(log);
    }

    @AfterEach
    void noInterruptIsLeftBehind() {
        logger.detachAppender(log);
        assertThat(Thread.interrupted()).isFalse();
    }

    final LeasesBuilder builder() {
        return new LeasesBuilder().provider(store).listener(events::add);
    }

    Run start(LockSpec spec) {
        return runner.start(spec, Firing.cron(workers.instant())).value().orElseThrow();
    }

    void pass(long seconds) {
        workers.advance(Duration.ofSeconds(seconds));
    }

    LockRecord record() {
        return records.read(List.of("job")).records().get("job");
    }

    boolean heldInStore() {
        return record().isHeld(workers.instant());
    }

    <T> List<T> events(Class<T> kind) {
        return events.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    List<String> logLines() {
        return log.list.stream()
                .map(line -> line.getLevel() + " " + line.getFormattedMessage())
                .toList();
    }
}
