package io.exclusiveschedule.drills;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.drills.check.Finding;
import io.exclusiveschedule.drills.check.Verdict;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Run;
import io.exclusiveschedule.drills.node.Sabotage;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Execution(ExecutionMode.CONCURRENT)
class ShortDrillTest {

    private static final long SEED = 1;
    private static final int ROUND = 12;

    // Most of a node's classes are the same on every backend, so all share one archive. Making it needs no idle
    // machine.
    @Test
    @Order(1)
    @Execution(ExecutionMode.SAME_THREAD)
    void aNodeArchivesItsClassesForTheDrills() throws Exception {
        Drill pioneer = drill("archive", Backend.REDIS, 0, Set.of());

        pioneer.archiveClasses();

        assertThat(pioneer.classArchive()).isNotEmptyFile();
    }

    @Tag("drill")
    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"MONGO_SET", "REDIS_CLUSTER"})
    void everyPromiseHoldsUnderOneRoundOfFaults(Backend backend) throws Exception {
        Report report =
                drill(Options.spelling(backend), backend, ROUND, Set.of()).run(done -> {});

        assertThat(report.violations()).as("%s", report).isEmpty();
        assertThat(report.history.outages()).hasSize(ROUND);
        assertThat(report.history.runs())
                .filteredOn(Run::isReleased)
                .map(Run::job)
                .contains(Job.values());
        assertThat(report.history.events(Kind.LEDGER_FINAL)).isNotEmpty();
        assertThat(report.history.events(Kind.BILLED)).isNotEmpty();
    }

    @Tag("drill")
    @Test
    void aProviderAndAFenceBrokenOnPurposeAreCaught() throws Exception {
        Set<Sabotage> broken = Set.of(Sabotage.RENEWALS, Sabotage.TICKS, Sabotage.FENCE, Sabotage.RECEIPTS);

        Report report = drill("broken", Backend.POSTGRESQL, 5, broken).run(done -> {});

        assertThat(report.violations())
                .map(Finding::verdict)
                .contains(Verdict.OVERLAP, Verdict.TICK_TWICE, Verdict.STALE_COMMIT, Verdict.BILLED_TWICE);
    }

    private static Drill drill(String name, Backend backend, int faults, Set<Sabotage> sabotage) {
        Path runs = Path.of("target", "short-runs");
        return new Drill(backend, SEED, faults, Set.of(), sabotage, runs.resolve(name), runs.resolve("classes.jsa"));
    }
}
