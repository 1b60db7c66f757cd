package io.exclusiveschedule.internal.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.ManualWorkers;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Runners;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.lease.RunnerAccess;
import io.exclusiveschedule.internal.record.RecordRules;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgendaTest {

    private static final Instant TICK = Instant.ofEpochSecond(3_600);
    private static final LockSpec JOB = LockSpec.named("job").withRerunAbandoned(true);
    private static final Schedule HOURLY =
            Schedule.cron("hourly", time -> time.truncatedTo(ChronoUnit.HOURS).plusSeconds(3_600));
    private static final Plan PLAN = new Plan(JOB, List.of(HOURLY), false, true, Deployed.ALWAYS);

    private final ManualWorkers workers = new ManualWorkers();
    private final ExclusiveRunner runner = Runners.build(ExclusiveRunner.builder(new InMemoryLockProvider()), workers);
    private final Agenda agenda = new Agenda("job", RunnerAccess.leasesOf(runner), workers);

    // Only the store knows exactly when a further attempt ended, and so which tick fell in it and has waited.
    @ParameterizedTest(name = "attempt {0} {1}: {2}")
    @CsvSource({"1, SUCCEEDED, NOTHING", "1, FAILED, READ", "2, SUCCEEDED, READ"})
    void onlyASuccessAtTheFirstAttemptSparesTheNextRead(int attempt, Outcome outcome, Agenda.Move.Simple next) {
        LockRequest request = new LockRequest(JOB, Firing.cron(TICK), "owner", "node", Duration.ZERO);
        LockRecord running = RecordRules.grant(RecordRules.blank("job", "job"), request, TICK, TICK, attempt);
        agenda.read(PLAN, new StoreSnapshot(TICK, Map.of("job", running)), agenda.mark());

        agenda.ended(request, outcome);

        assertThat(agenda.decide(PLAN, false)).isEqualTo(next);
    }
}
