package io.exclusiveschedule.dashboard;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.context.annotation.Profile;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.annotation.Transactional;

/** A job that owes every tick, and its follower. */
@Profile("pipeline")
class Pipeline {
    private static final String ACCOUNTS = "{'acme', 'globex'}";

    final List<Instant> ticksOfGlobex = new CopyOnWriteArrayList<>();
    volatile boolean globexIsBroken;

    @Scheduled(cron = "*/2 * * * * *")
    @ExclusiveSchedule(name = "ledger", forEach = ACCOUNTS, fenced = true, everyTick = true, catchUpWithin = "1h")
    @Transactional
    public void post(String account) {
        if (account.equals("globex")) {
            if (globexIsBroken) {
                throw new IllegalStateException("The account is frozen");
            }
            ticksOfGlobex.add(Lease.current().tick().orElseThrow());
        }
    }

    @ExclusiveSchedule(name = "statements", after = "ledger", forEach = ACCOUNTS)
    public void send(String account) {}
}
