package io.exclusiveschedule.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import io.exclusiveschedule.ExclusiveRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** {@code -Dhistories=100000} plays more of them, and {@code -DfirstSeed} others. */
class SimulationTest {

    private final ch.qos.logback.classic.Logger log =
            (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(ExclusiveRunner.class);
    private final List<ILoggingEvent> unexpected = new ArrayList<>();
    private final AppenderBase<ILoggingEvent> exceptions = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent line) {
            if (line.getThrowableProxy() instanceof ThrowableProxy thrown
                    && !(thrown.getThrowable() instanceof SimulatedNode.JobFailure)) {
                unexpected.add(line);
            }
        }
    };

    @BeforeEach
    void catchWhatTheBackgroundThrows() {
        exceptions.start();
        log.addAppender(exceptions);
        log.setAdditive(false);
        log.setLevel(Level.ERROR);
    }

    @AfterEach
    void restoreLog() {
        log.detachAppender(exceptions);
        log.setAdditive(true);
        log.setLevel(null);
    }

    @Test
    void noHistoryBreaksAPromise() {
        play(Options::random);
    }

    @Test
    void receiptsKeepEveryTickExactlyOnceThoughTheStoreLosesRecords() {
        play(Options::billing);
    }

    private void play(Function<Random, Options> options) {
        long first = Long.getLong("firstSeed", 0);
        long runs = 0;
        for (long seed = first; seed < first + Long.getLong("histories", 500); seed++) {
            Story story = Simulation.play(seed, options);
            unexpected.forEach(line -> story.require(
                    false, "nothing throws in the background", ThrowableProxyUtil.asString(line.getThrowableProxy())));
            unexpected.clear();
            runs += story.grants.stream()
                    .filter(grant -> grant.workBegan != null)
                    .count();
            long played = seed;
            assertThat(story.broken).as(() -> "Seed " + played + ": " + story).isEmpty();
        }
        System.out.println(runs + " runs kept every promise");
        assertThat(runs).isPositive();
    }
}
