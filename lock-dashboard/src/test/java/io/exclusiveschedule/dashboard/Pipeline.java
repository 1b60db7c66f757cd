package io.exclusiveschedule.dashboard;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.springframework.context.annotation.Profile;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.annotation.Transactional;

/** A job that owes every tick, its follower, and one whose keys wait for the test. */
@Profile("pipeline")
class Pipeline {
    private static final String ACCOUNTS = "{'acme', 'globex'}";

    final List<Instant> ticksOfGlobex = new CopyOnWriteArrayList<>();
    final List<String> archived = new CopyOnWriteArrayList<>();
    final Semaphore archiveMayEnd = new Semaphore(0);
    volatile String brokenArchive = "";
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

    @Scheduled(cron = Jobs.LEAP_DAY, zone = "UTC")
    @ExclusiveSchedule(name = "archive", forEach = ACCOUNTS, parallelism = 2)
    public void archive(String account) throws InterruptedException {
        if (account.equals(brokenArchive)) {
            throw new IllegalStateException("The archive is full");
        }
        archived.add(account);
        archiveMayEnd.acquire();
    }
}
