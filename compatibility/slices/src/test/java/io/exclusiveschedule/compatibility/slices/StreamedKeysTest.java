package io.exclusiveschedule.compatibility.slices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.spring.AutoConfigureExclusiveSchedule;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.ExclusiveScheduler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.context.annotation.Import;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A stream from Spring Data JPA can be read only inside a transaction. */
@DataJpaTest
@AutoConfigureExclusiveSchedule
@Transactional(propagation = Propagation.NOT_SUPPORTED)
@Import({StreamedKeysTest.Reminders.class, StreamedKeysTest.Ledger.class})
class StreamedKeysTest {
    private static final List<String> SENT = new CopyOnWriteArrayList<>();

    @Component("ledger")
    public static class Ledger {
        private final Invoices invoices;

        Ledger(Invoices invoices) {
            this.invoices = invoices;
        }

        @Transactional(readOnly = true)
        public Stream<String> open() {
            return invoices.tokens().map(String::valueOf);
        }
    }

    static class Reminders {
        @Scheduled(cron = "0 0 2 1 1 *")
        @ExclusiveSchedule(name = "repository", forEach = "@invoices.tokens()")
        public void fromTheRepository() {
            send();
        }

        @Scheduled(cron = "0 0 2 1 1 *")
        @ExclusiveSchedule(name = "chained", forEach = "@invoices.tokens().distinct()")
        public void fromAChain() {
            send();
        }

        @Scheduled(cron = "0 0 2 1 1 *")
        @ExclusiveSchedule(name = "service", forEach = "@ledger.open()")
        public void fromAService() {
            send();
        }

        private static void send() {
            assertThat(TransactionSynchronizationManager.isActualTransactionActive())
                    .isFalse();
            SENT.add(Lease.current().key().orElseThrow());
        }
    }

    @AfterEach
    void clear(@Autowired Invoices invoices) {
        invoices.deleteAll();
        SENT.clear();
    }

    @ParameterizedTest
    @ValueSource(strings = {"repository", "chained", "service"})
    void eachRowIsAKey(String job, @Autowired Invoices invoices, @Autowired ExclusiveScheduler scheduler) {
        for (long token = 1; token <= 3; token++) {
            Invoice invoice = new Invoice();
            invoice.token = token;
            invoices.save(invoice);
        }

        scheduler.job(job).runNow();

        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(SENT).containsExactlyInAnyOrder("1", "2", "3"));
    }
}
