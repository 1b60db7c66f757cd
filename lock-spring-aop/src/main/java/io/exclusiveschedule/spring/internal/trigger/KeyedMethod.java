package io.exclusiveschedule.spring.internal.trigger;

import io.exclusiveschedule.Job;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Run;
import io.exclusiveschedule.internal.keys.KeyList;
import io.exclusiveschedule.internal.keys.KeyedJob;
import io.exclusiveschedule.spring.internal.declare.ForEach;
import io.exclusiveschedule.spring.internal.declare.JobCatalog;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.runtime.Tick;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;

/** Calls a {@code forEach} method for one key, through its bean and within an observation. */
final class KeyedMethod implements KeyedJob {

    private static final String OBSERVATION = "exclusive.schedule.key.execution";

    private final RunningJob job;
    private final JobDeclaration declaration;
    private final ForEach forEach;
    private final Optional<String> keyedLeader;
    private final Supplier<Object> bean;
    private final @Nullable ObservationRegistry observations;

    KeyedMethod(
            RunningJob job,
            JobDeclaration declaration,
            JobCatalog catalog,
            Supplier<Object> bean,
            @Nullable ObservationRegistry observations) {
        this.job = job;
        this.declaration = declaration;
        this.forEach = declaration.forEach().orElseThrow();
        this.keyedLeader = catalog.leaderOf(declaration)
                .filter(leader -> leader.forEach().isPresent())
                .map(JobDeclaration::name);
        this.bean = bean;
        this.observations = observations;
    }

    @Override
    public LockSpec spec() {
        return declaration.spec();
    }

    @Override
    public int parallelism() {
        return forEach.parallelism();
    }

    @Override
    public boolean conditionHolds() {
        return declaration.conditionHolds(new Object[0]);
    }

    @Override
    public int clusterParallelism() {
        return forEach.clusterParallelism();
    }

    @Override
    public Optional<String> keyedLeader() {
        return keyedLeader;
    }

    @Override
    public Optional<KeyList> keys(@Nullable Run round) throws Throwable {
        // Under the round's lease, so that a stop or a loss interrupts a list that hangs.
        Job<KeyList, Throwable> list = () -> conditionHolds() ? forEach.evaluate(declaration.spec()) : null;
        return Optional.ofNullable(job.asTask(round == null ? list : () -> round.execute(list)));
    }

    @Override
    public void run(KeyList.Key key, Run run) {
        Throwable failure = null;
        try {
            // The scheduler may move the work to a thread of its own, so the lease is bound inside.
            job.asTask(() -> run.execute(() -> {
                call(key);
                return null;
            }));
        } catch (Throwable thrown) {
            failure = thrown;
        }
        run.finish(failure);
    }

    private void call(KeyList.Key key) throws Throwable {
        Observation.createNotStarted(OBSERVATION, observations)
                .contextualName(declaration.name())
                .lowCardinalityKeyValue("exclusive.job", declaration.name())
                .highCardinalityKeyValue("exclusive.key", key.text())
                .observeChecked(() -> Tick.underLease().deliver(declaration, () -> invoke(key)));
    }

    private void invoke(KeyList.Key key) throws Throwable {
        Object target = declaration.receiverIn(bean.get());
        Method method = AopUtils.selectInvocableMethod(declaration.method(), target.getClass());
        Object[] arguments = method.getParameterCount() == 0 ? new Object[0] : new Object[] {key.value()};
        AopUtils.invokeJoinpointUsingReflection(target, method, arguments);
    }
}
