package io.exclusiveschedule.spring;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.exclusiveschedule.Outcome;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.util.Assert;

/** Jobs with {@code after}, across nodes and their deaths. */
class FollowersTest extends ScriptedTest {

    private static final Instant THREE_AM = TWO_AM.plus(ofHours(1));

    private final KeysTest.Tenants tenants = new KeysTest.Tenants();

    static class Export {
        @Scheduled(cron = "0 0 2,3 * * *", zone = "UTC")
        @ExclusiveSchedule(name = "export", condition = "${leads:true}")
        void export() {}
    }

    static class Upload extends Worker {
        @ExclusiveSchedule(name = "upload", after = "export")
        void upload() {
            runs.note();
        }
    }

    static class UploadEach extends Worker {
        @ExclusiveSchedule(name = "upload", after = "export", forEach = "{'a', 'b'}")
        void upload(String part) {
            runs.note();
        }
    }

    static class Send extends Worker {
        @ExclusiveSchedule(name = "send", after = "billing", forEach = "@tenants.ids()")
        void send(long tenant) {
            runs.note();
        }
    }

    @BeforeEach
    void beginShortlyBeforeTwo() {
        cluster.time.set(TWO_AM.minusSeconds(35));
    }

    @Test
    void aFollowerRunsAtOnceAndOnceInTheCluster() {
        node(Export.class, Upload.class);
        node(Export.class, Upload.class);

        runUntil(ofHours(2));

        assertThat(runs.all)
                .extracting(Runs.Entry::tick, Runs.Entry::at)
                .containsExactly(tuple(TWO_AM, TWO_AM), tuple(THREE_AM, THREE_AM));
    }

    @Test
    void whenTheLeadersNodeDiesBetweenTheTwoAnotherFollowsWithinAPoll() {
        CountingStore doomed = node(Export.class, Upload.class).link;
        prepare(Export.class, Upload.class).with("leads", "false").start();
        runUntil(ofSeconds(-1));
        doomed.before = operation -> {
            if (operation.equals("release")) {
                doomed.cut();
            }
        };

        runUntil(ofMinutes(1));

        assertThat(runs.ticks()).containsExactly(TWO_AM);
        assertThat(runs.all.get(0).at()).isAfter(TWO_AM).isBeforeOrEqualTo(TWO_AM.plusSeconds(10));
    }

    @Test
    void ofSeveralTicksItRunsTheNewest() {
        node(Export.class, Upload.class).stop();
        node(Export.class);
        runUntil(ofHours(5));

        node(Export.class, Upload.class);
        cluster.runFor(ofMinutes(1));

        assertThat(runs.ticks()).containsExactly(THREE_AM);
    }

    @Test
    void itRunsNoTickFromBeforeItWasDeployed() {
        node(Export.class);
        runUntil(ofMinutes(1));

        node(Export.class, Upload.class);
        runUntil(ofHours(2));

        assertThat(runs.ticks()).containsExactly(THREE_AM);
    }

    @Test
    void aFollowerWithKeysRunsThemAllAfterALeaderWithout() {
        node(Export.class, UploadEach.class);

        runUntil(ofMinutes(1));

        assertThat(runs.ticks()).containsExactly(TWO_AM, TWO_AM);
        assertThat(runs.all).extracting(Runs.Entry::name).doesNotHaveDuplicates();
    }

    @Test
    void aKeyWaitsForItsNamesakeWithoutFailingAndRunsAfterAnOperatorsRetry() {
        TestCluster.Node node = prepare(KeyOrdersTest.Billing.class, Send.class);
        node.context.registerBean("tenants", KeysTest.Tenants.class, () -> tenants);
        SimulatedEndpoint endpoint = SimulatedEndpoint.start(node);
        tenants.ids = () -> List.of(1, 2, 3);
        tenants.work = bill -> Assert.state(bill.tenant() != 2 || bill.attempt() > 1, "declined");
        runUntil(ofMinutes(10));
        assertThat(runs.all).hasSize(2);
        assertThat(cluster.outcome("send")).isEqualTo(Outcome.SUCCEEDED);

        endpoint.post("retry", "billing", "key", "2");
        runUntil(ofMinutes(20));

        assertThat(runs.ticks()).containsExactly(TWO_AM, TWO_AM, TWO_AM);
        assertThat(runs.all).extracting(Runs.Entry::name).doesNotHaveDuplicates();
    }
}
