package io.exclusiveschedule.drills.node;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.drills.history.Event.Kind;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** Reports what the store answered, which the checker needs to tell a stated limit from a violation. */
final class StoreTap implements MethodInterceptor {

    private static final long SLOW_CALL = 300;

    private final NodeLog log;
    private final CountDownLatch answered = new CountDownLatch(1);
    private final Map<String, Long> tokensByOwner = new ConcurrentHashMap<>();
    private final Map<String, LockRecord.SchedulePart> lastSeen = new ConcurrentHashMap<>();

    StoreTap(NodeLog log) {
        this.log = log;
    }

    void awaitFirstAnswer() throws InterruptedException {
        answered.await();
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        long sent = log.now();
        boolean failed = true;
        try {
            Object answer = call.proceed();
            failed = false;
            report(call.getArguments(), answer);
            return answer;
        } finally {
            long took = log.now() - sent;
            if (failed || took >= SLOW_CALL) {
                log.write(Kind.TROUBLE, call.getMethod().getName(), took);
            }
        }
    }

    private void report(@Nullable Object[] arguments, @Nullable Object answer) {
        if (answer instanceof StoreSnapshot snapshot) {
            snapshot.records().values().forEach(this::reportChange);
        } else if (answer instanceof Acquisition && arguments[0] instanceof LockRequest request) {
            if (answer instanceof Acquisition.Granted grant) {
                tokensByOwner.put(request.owner(), grant.token());
            }
            log.write(Kind.ANSWER, request.name(), 0);
            answered.countDown();
        } else if (answer instanceof Boolean released
                && arguments.length == 2
                && arguments[0] instanceof LockRequest lease) {
            Long token = tokensByOwner.remove(lease.owner());
            if (released && token != null && arguments[1] == Outcome.SUCCEEDED) {
                log.write(Kind.RELEASED, lease.name(), token, 0, 0);
            }
        }
    }

    private void reportChange(LockRecord record) {
        LockRecord.SchedulePart now = record.schedule();
        if (now != null && !now.equals(lastSeen.put(record.name(), now))) {
            Kind kind = now.finishedAt() == null ? Kind.RECORD_OPEN : Kind.RECORD_FINISHED;
            log.write(kind, record.name(), now.token(), now.tick().toEpochMilli(), now.attempt());
        }
    }
}
