package io.exclusiveschedule.compatibility.woven;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import org.springframework.context.annotation.AdviceMode;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;

/** A fenced job in a transaction, and the ways of calling it from within. */
class Billing {
    private final JdbcTemplate jdbc;

    Billing(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    @ExclusiveSchedule(name = "billing", fenced = true)
    @Transactional
    public void bill(Runnable beforeCommit) {
        jdbc.update("INSERT INTO invoice (token) VALUES (?)", Lease.current().token());
        beforeCommit.run();
    }

    public void billFromWithin(Runnable beforeCommit) {
        bill(beforeCommit);
    }

    static class InATransaction extends Billing {
        InATransaction(JdbcTemplate jdbc) {
            super(jdbc);
        }

        @Transactional
        public void billInATransaction() {
            bill(() -> {});
        }
    }

    static class FromOutside {
        @ExclusiveSchedule(name = "billing", fenced = true)
        @Transactional
        public void bill(Runnable work) {
            work.run();
        }
    }

    @EnableTransactionManagement(mode = AdviceMode.ASPECTJ)
    static class WovenTransactions {}

    static class Sealed {
        @ExclusiveSchedule
        @Transactional
        public final void bill() {}
    }
}
