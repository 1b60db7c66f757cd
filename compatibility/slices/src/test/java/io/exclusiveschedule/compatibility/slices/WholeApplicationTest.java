package io.exclusiveschedule.compatibility.slices;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.spring.test.AutoConfigureTestSchedule;
import io.exclusiveschedule.spring.test.TestSchedule;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Import;

/** Virtual time outside a slice. */
@SpringBootTest
@AutoConfigureTestSchedule(start = "2026-01-01T00:00:00Z")
@Import(VirtualTimeTest.Nightly.class)
class WholeApplicationTest {

    @Test
    void everyNightIsBilledOnce(@Autowired TestSchedule schedule, @Autowired Invoices invoices) {
        schedule.outage(ofDays(3));
        schedule.crashNextRun("nightly");
        schedule.advance(ofDays(2));

        assertThat(invoices.count()).isEqualTo(5);
    }
}
