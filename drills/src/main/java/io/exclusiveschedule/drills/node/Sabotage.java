package io.exclusiveschedule.drills.node;

import static io.exclusiveschedule.drills.node.StoreTap.argument;
import static java.util.Collections.nCopies;
import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.Fence;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.drills.history.Job;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;

/** Ways to break the provider or the fence on purpose, to show that the checker notices. */
public enum Sabotage implements MethodInterceptor {
    /** Answers "renewed" without asking the store, so runs overlap. */
    RENEWALS("renew"),
    /** Grants a cron tick that has been served, so ticks run twice. */
    TICKS("claim"),
    /** Hands out falling tokens. */
    TOKENS("claim"),
    /** Refuses reruns and retries, so ticks are lost. */
    RECOVERY("claim"),
    /** Records a failure as a success, so it is never retried. */
    RETRIES("release"),
    /** Records a key's success as a lost lease, so the key runs again. */
    KEYS("release"),
    /** Fails every claim on one job, so that job stops. */
    CLAIMS("claim"),
    /** Confirms a pause without writing it. */
    PAUSES("replace"),
    /** Grants the slots of {@code clusterParallelism} without asking the store. */
    SLOTS("claim"),
    /** Checks no commit, so stale ones get through. */
    FENCE("guard"),
    /** Writes no receipt, so a tick that has committed is billed again. */
    RECEIPTS("guard"),
    /** Finds no checkpoint, so a further attempt writes its chunks again. */
    CHECKPOINTS("readCheckpoint");

    private final String method;

    Sabotage(String method) {
        this.method = method;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        if (!method.equals(call.getMethod().getName())) {
            return call.proceed();
        }
        return switch (this) {
            case RENEWALS -> nCopies(StoreTap.<List<?>>argument(call, 0).size(), Renewal.RENEWED);
            case TICKS -> grantServedTick(call, claims(call).get(0));
            case TOKENS ->
                answers(call).stream().map(Sabotage::withFallingToken).toList();
            case RECOVERY ->
                claims(call).stream().anyMatch(claim -> claim.attempt() > 1)
                        ? nCopies(claims(call).size(), new Acquisition.Refused(SkipReason.HELD))
                        : call.proceed();
            case RETRIES -> misreport(call, Job.CHARGE, Outcome.FAILED, Outcome.SUCCEEDED);
            case KEYS -> misreport(call, Job.BILL, Outcome.SUCCEEDED, Outcome.LOST);
            case CLAIMS -> failClaimsOn(Job.POLL, call);
            case PAUSES -> StoreTap.<LockRecord>argument(call, 1).paused() ? true : call.proceed();
            case SLOTS ->
                claims(call).get(0).request().name().startsWith(" slot:")
                        ? nCopies(claims(call).size(), new Acquisition.Granted(1, Instant.now(), null))
                        : call.proceed();
            case FENCE -> withoutChecks(call);
            case RECEIPTS -> withoutReceipts((Fence.Scope) requireNonNull(call.proceed()));
            case CHECKPOINTS -> Optional.empty();
        };
    }

    private static List<Claim> claims(MethodInvocation call) {
        return argument(call, 0);
    }

    private static List<?> answers(MethodInvocation call) throws Throwable {
        return (List<?>) requireNonNull(call.proceed());
    }

    private static List<?> grantServedTick(MethodInvocation call, Claim claim) throws Throwable {
        List<?> answers = answers(call);
        if (!claim.request().name().equals(Job.PULSE.name()) || answers.get(0) instanceof Acquisition.Granted) {
            return answers;
        }
        // Until the winner has finished.
        Jobs.sleep(100);
        List<Acquisition> direct =
                ((LockProvider) requireNonNull(call.getThis())).claim(List.of(Claim.direct(claim.request())));
        return direct.get(0) instanceof Acquisition.Granted ? direct : answers;
    }

    private static Object withFallingToken(Object answer) {
        return answer instanceof Acquisition.Granted grant
                ? new Acquisition.Granted(Long.MAX_VALUE - grant.token(), grant.startedAt(), grant.state())
                : answer;
    }

    private static @Nullable Object misreport(MethodInvocation call, Job job, Outcome real, Outcome written)
            throws Throwable {
        List<Release> releases = StoreTap.<List<Release>>argument(call, 0).stream()
                .map(release -> release.outcome() == real
                                && release.request().spec().job().equals(job.name())
                        ? Release.of(release.request(), written)
                                .withState(release.expectedState(), stateOf(release, written))
                        : release)
                .toList();
        // On a copy of the call, so that the tap still sees what the library asked for.
        return ((ProxyMethodInvocation) call).invocableClone(releases).proceed();
    }

    private static @Nullable String stateOf(Release release, Outcome written) {
        String state = release.state();
        return state == null ? null : state.replace("outcome=" + release.outcome(), "outcome=" + written);
    }

    private static @Nullable Object failClaimsOn(Job job, MethodInvocation call) throws Throwable {
        if (claims(call).stream().anyMatch(claim -> claim.request().name().equals(job.name()))) {
            throw new LockStoreException("Broken on purpose");
        }
        return call.proceed();
    }

    // The other fenced jobs could not work at all without their scope.
    private static @Nullable Object withoutChecks(MethodInvocation call) throws Throwable {
        return Job.LEDGER.name().equals(call.getArguments()[0]) ? (Fence.Scope) () -> {} : call.proceed();
    }

    private static Fence.Scope withoutReceipts(Fence.Scope real) {
        return new Fence.Scope() {
            @Override
            public boolean checkpoint(Fence.Slot slot, String text) {
                return real.checkpoint(slot, text);
            }

            @Override
            public void close() {
                real.close();
            }
        };
    }
}
