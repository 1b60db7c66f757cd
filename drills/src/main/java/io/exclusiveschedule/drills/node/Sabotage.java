package io.exclusiveschedule.drills.node;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Fence;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.SkipReason;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** Ways to break the provider or the fence on purpose, to show that the checker notices. */
public enum Sabotage implements MethodInterceptor {
    /** Answers "renewed" without asking the store, so runs overlap. */
    RENEWALS("renew"),
    /** Grants a cron tick that has been served, so ticks run twice. */
    TICKS("tryAcquire"),
    /** Hands out falling tokens, so the fenced job also stops making progress. */
    TOKENS("tryAcquire"),
    /** Refuses reruns and catching up, so ticks are lost. */
    RECOVERY("tryAcquire"),
    /** Checks no commit, so stale ones get through. */
    FENCE("guard");

    private final String method;

    Sabotage(String method) {
        this.method = method;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        if (!call.getMethod().getName().equals(method)) {
            return call.proceed();
        }
        Object argument = Objects.requireNonNull(call.getArguments()[0]);
        return switch (this) {
            case RENEWALS -> Collections.nCopies(((List<?>) argument).size(), Renewal.RENEWED);
            case TICKS -> grantServedTick(call, (LockRequest) argument);
            case TOKENS -> invertToken(call.proceed());
            case RECOVERY ->
                isRecovery(((LockRequest) argument).firing())
                        ? new Acquisition.Refused(SkipReason.TICK_SERVED)
                        : call.proceed();
            case FENCE -> (Fence.Scope) () -> {};
        };
    }

    private static @Nullable Object grantServedTick(MethodInvocation call, LockRequest request) throws Throwable {
        Object answer = call.proceed();
        if (request.firing().kind() != Firing.Kind.CRON) {
            return answer;
        }
        LockRequest direct = new LockRequest(
                request.spec(), Firing.direct(), request.owner(), request.node(), request.maxClockSkew());
        LockProvider provider = (LockProvider) Objects.requireNonNull(call.getThis());
        return answer instanceof Acquisition.Refused && provider.tryAcquire(direct) instanceof Acquisition.Granted grant
                ? new Acquisition.Granted(
                        grant.token(), Instant.ofEpochMilli(request.firing().millis()), 1)
                : answer;
    }

    private static @Nullable Object invertToken(@Nullable Object answer) {
        return answer instanceof Acquisition.Granted grant
                ? new Acquisition.Granted(Long.MAX_VALUE - grant.token(), grant.tick(), grant.attempt())
                : answer;
    }

    private static boolean isRecovery(Firing firing) {
        return firing.kind() == Firing.Kind.RERUN || firing.kind() == Firing.Kind.CATCH_UP;
    }
}
