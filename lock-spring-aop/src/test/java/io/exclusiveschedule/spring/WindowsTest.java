package io.exclusiveschedule.spring;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.Window;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.util.Assert;

/** Each run's window begins where the last one that succeeded ended. */
class WindowsTest extends ScriptedTest {

    private static final String HOURLY = "0 0 2-5 * * *";

    private final List<Window> covered = new ArrayList<>();

    private static Instant at(int hour) {
        return TWO_AM.plus(ofHours(hour - 2));
    }

    private void cover() {
        covered.add(Lease.current().window());
    }

    @Test
    void promise8_theNextWindowCoversThoseOfAFailureAndACrash() {
        TestCluster.Node doomed = node();
        schedule(doomed, JOB, HOURLY, () -> {
            Assert.state(!cluster.time.get().equals(at(3)), "The bank is closed");
            if (cluster.time.get().equals(at(4))) {
                doomed.link.cut();
            } else {
                cover();
            }
        });
        cluster.runUntil(at(4).plusSeconds(60));

        schedule(node(), JOB, HOURLY, this::cover);
        cluster.runUntil(at(6));

        assertThat(covered).containsExactly(Window.of(null, at(2)), Window.of(at(2), at(5)));
    }

    @Test
    void promise8_aRetryAfterADirectCallFindsItsWindowCovered() {
        TestCluster.Node node = node();
        schedule(node, JOB.withRetryAfter(ofMinutes(10)), HOURLY, () -> {
            Assert.state(!cluster.time.get().equals(at(2)), "The bank is closed");
            cover();
        });
        Instant called = at(2).plusSeconds(60);
        cluster.runUntil(called);

        node.bean(ExclusiveRunner.class).run(JOB, this::cover);
        cluster.runUntil(at(3));

        assertThat(covered).containsExactly(Window.of(null, called), Window.of(at(2), at(2)), Window.of(called, at(3)));
    }

    @Test
    void promise8_eachKeyHasItsOwn() {
        KeysTest.Tenants tenants = new KeysTest.Tenants();
        tenants.ids = () -> List.of(1, 2);
        tenants.work = bill -> Assert.state(bill.tenant() == 1 || bill.tick().equals(at(3)), "declined");
        TestCluster.Node node = prepare(KeyOrdersTest.Billing.class);
        node.context.registerBean("tenants", KeysTest.Tenants.class, () -> tenants);
        node.start();

        cluster.runUntil(at(4));

        assertThat(tenants.bills)
                .filteredOn(bill -> bill.tick().equals(at(3)))
                .extracting(KeysTest.Bill::tenant, bill -> bill.lease().window())
                .containsExactlyInAnyOrder(tuple(1L, Window.of(at(2), at(3))), tuple(2L, Window.of(null, at(3))));
    }

    static class Tenants {
        @ExclusiveSchedule(name = "tenant-#{#id}")
        Window export(String id) {
            return Lease.current().window();
        }
    }

    @Test
    void promise8_soDoesEachDynamicName() {
        Tenants tenants = node(Tenants.class).bean(Tenants.class);
        cluster.runUntil(at(1));
        tenants.export("a");
        cluster.runUntil(at(2));

        assertThat(tenants.export("a")).isEqualTo(Window.of(at(1), at(2)));
        assertThat(tenants.export("b")).isEqualTo(Window.of(null, at(2)));
    }
}
