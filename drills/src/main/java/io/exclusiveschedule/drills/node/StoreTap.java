package io.exclusiveschedule.drills.node;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordPage;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.Job;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** Reports what the store answered, which the checker needs to tell a stated limit from a violation. */
final class StoreTap implements MethodInterceptor {

    private static final long SLOW_CALL = 300;
    private static final long BETWEEN_REPORTED_READS = 2_000;
    private static final Map<Outcome, Kind> CONFIRMATIONS = Map.of(
            Outcome.SUCCEEDED, Kind.RELEASED,
            Outcome.FAILED, Kind.FAILURE_RELEASED,
            Outcome.SHUT_DOWN, Kind.HANDED_OVER);

    private final NodeLog log;
    private final CountDownLatch answered = new CountDownLatch(1);
    private final Map<String, Long> tokensByOwner = new ConcurrentHashMap<>();
    private final Map<String, LockRecord.SchedulePart> lastSeen = new ConcurrentHashMap<>();
    private final Map<String, Long> lastReportedRead = new ConcurrentHashMap<>();

    StoreTap(NodeLog log) {
        this.log = log;
    }

    /** A lock's name as the history spells it. */
    static String subjectOf(String name) {
        return name.replaceFirst("^ key:", "");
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
            if (answer != null) {
                report(call, answer);
            }
            return answer;
        } finally {
            long took = log.now() - sent;
            if (failed || took >= SLOW_CALL) {
                log.write(Kind.TROUBLE, call.getMethod().getName(), took);
            }
        }
    }

    private void report(MethodInvocation call, Object answer) {
        switch (call.getMethod().getName()) {
            case "claim" -> reportClaims(argument(call, 0), (List<?>) answer);
            case "release" -> reportReleases(argument(call, 0), (List<?>) answer);
            case "read" -> reportRead((StoreSnapshot) answer);
            case "page" -> ((RecordPage) answer).snapshot().records().values().forEach(this::reportChange);
            default -> {}
        }
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    static <T> T argument(MethodInvocation call, int index) {
        return (T) requireNonNull(call.getArguments()[index]);
    }

    private void reportClaims(List<Claim> claims, List<?> answers) {
        for (int i = 0; i < claims.size(); i++) {
            Claim claim = claims.get(i);
            LockRequest request = claim.request();
            if (answers.get(i) instanceof Acquisition.Granted grant && !claim.isDirect()) {
                tokensByOwner.put(request.owner(), grant.token());
                log.write(
                        Kind.RECORD_OPEN,
                        subjectOf(request.name()),
                        grant.token(),
                        claim.tick().toEpochMilli(),
                        claim.attempt());
            } else if (answers.get(i) instanceof Acquisition.Outdated refusal) {
                Optional.ofNullable(refusal.record()).ifPresent(this::reportChange);
            }
            log.write(Kind.ANSWER, request.spec().job(), 0);
        }
        answered.countDown();
    }

    private void reportReleases(List<Release> releases, List<?> answers) {
        for (int i = 0; i < releases.size(); i++) {
            LockRequest request = releases.get(i).request();
            Kind kind = CONFIRMATIONS.get(releases.get(i).outcome());
            Long token = answers.get(i).equals(true) ? tokensByOwner.remove(request.owner()) : null;
            if (token != null && kind != null) {
                log.write(kind, subjectOf(request.name()), token, 0, 0);
            }
        }
    }

    // A node that reads that such a job is not due asks for nothing, so the read is all the answer that it gets.
    private void reportRead(StoreSnapshot snapshot) {
        long now = log.now();
        for (LockRecord record : snapshot.records().values()) {
            String job = record.job();
            if (!job.equals(Job.PULSE.name())
                    && now - lastReportedRead.getOrDefault(job, 0L) >= BETWEEN_REPORTED_READS) {
                lastReportedRead.put(job, now);
                log.write(Kind.READ, job, 0);
            }
            reportChange(record);
        }
    }

    private void reportChange(LockRecord record) {
        LockRecord.SchedulePart now = record.schedule();
        if (now != null && !now.equals(lastSeen.put(record.name(), now))) {
            Kind kind = now.finishedAt() == null ? Kind.RECORD_OPEN : Kind.RECORD_FINISHED;
            log.write(kind, subjectOf(record.name()), now.token(), now.tick().toEpochMilli(), now.attempt());
        }
    }
}
