package io.exclusiveschedule.demo.node;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.springframework.context.annotation.Profile;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** The jobs of {@code scripts/demo --ui}. They only sleep, and some of them throw. */
@Component("shop")
@Profile("ui")
public class ShopJobs {
    private static final int ORDERS = 2_000;

    @Scheduled(cron = "*/3 * * * * *")
    @ExclusiveSchedule(name = "refresh-prices")
    public void refreshPrices() throws InterruptedException {
        work(100, 600);
    }

    /** Long enough to be stopped, and to show its progress. */
    @Scheduled(fixedDelay = 3_000)
    @ExclusiveSchedule(name = "build-sales-report")
    public void buildSalesReport() throws InterruptedException {
        for (int order = 1; order <= ORDERS; order++) {
            work(20, 40);
            Lease.current().progress(order, ORDERS);
        }
    }

    /** Fails at every fourth tick, and succeeds when it is tried again. */
    @Scheduled(cron = "*/10 * * * * *")
    @ExclusiveSchedule(name = "send-reminders", retryAfter = "3s")
    public void sendReminders() throws InterruptedException {
        work(300, 1_200);
        Lease lease = Lease.current();
        if (lease.attempt() == 1
                && lease.tick().filter(tick -> tick.getEpochSecond() % 40 == 0).isPresent()) {
            throw new IllegalStateException("The mail server answered 421: too many connections");
        }
    }

    @Scheduled(cron = "*/15 * * * * *")
    @ExclusiveSchedule(name = "sync-payments")
    public void syncPayments() throws InterruptedException, SocketTimeoutException {
        work(2_000, 2_100);
        throw new SocketTimeoutException("The bank did not answer within 2 s");
    }

    /** One tenant always fails, and so falls further behind until its ticks are skipped. */
    @Scheduled(cron = "*/30 * * * * *")
    @ExclusiveSchedule(
            name = "billing",
            forEach = "@shop.tenants()",
            parallelism = 2,
            fenced = true,
            everyTick = true,
            catchUpWithin = "1d")
    @Transactional
    public void bill(String tenant) throws InterruptedException {
        work(300, 1_200);
        if (tenant.equals("tenant-13")) {
            throw new IllegalStateException(tenant + " has no payment method");
        }
    }

    @ExclusiveSchedule(name = "send-invoices", after = "billing", forEach = "@shop.tenants()", parallelism = 2)
    public void sendInvoice(String tenant) throws InterruptedException {
        work(100, 400);
    }

    public List<String> tenants() {
        return IntStream.rangeClosed(1, 60).mapToObj("tenant-%02d"::formatted).toList();
    }

    private static void work(int fromMillis, int toMillis) throws InterruptedException {
        Thread.sleep(ThreadLocalRandom.current().nextInt(fromMillis, toMillis));
    }
}
