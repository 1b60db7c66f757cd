package io.exclusiveschedule.compatibility.slices;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.transaction.annotation.Propagation.NOT_SUPPORTED;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.test.AutoConfigureTestSchedule;
import io.exclusiveschedule.spring.test.TestSchedule;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.context.annotation.Import;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.annotation.Transactional;

@DataJpaTest(showSql = false)
@AutoConfigureTestSchedule(start = "2026-01-01T00:00:00Z")
@Import(VirtualTimeTest.Nightly.class)
class VirtualTimeTest {

    @Autowired
    TestSchedule schedule;

    @Autowired
    Invoices invoices;

    @AfterEach
    void deleteWhatWasCommitted() {
        invoices.deleteAll();
    }

    @Test
    void jobsJoinTheTestsTransaction() {
        schedule.advance(ofDays(3));

        assertThat(invoices.count()).isEqualTo(3);
        assertThatThrownBy(() -> schedule.crashNextRun("nightly")).hasMessageContaining("NOT_SUPPORTED");
    }

    // The second time would bill nothing if the first had left its receipts.
    @RepeatedTest(2)
    @Transactional(propagation = NOT_SUPPORTED)
    void withoutThatTransactionACrashBillsNoNightTwice() {
        schedule.crashNextRun("nightly");

        schedule.advance(ofDays(3));

        assertThat(schedule.runs("nightly")).hasSize(4);
        assertThat(invoices.count()).isEqualTo(3);
    }

    static class Nightly {

        private final Invoices invoices;

        Nightly(Invoices invoices) {
            this.invoices = invoices;
        }

        @Scheduled(cron = "0 0 2 * * *", zone = "UTC")
        @ExclusiveSchedule(name = "nightly", fenced = true, everyTick = true, catchUpWithin = "30d")
        @Transactional
        public void bill() {
            Invoice invoice = new Invoice();
            invoice.token = Lease.current().token();
            invoices.save(invoice);
        }
    }
}
