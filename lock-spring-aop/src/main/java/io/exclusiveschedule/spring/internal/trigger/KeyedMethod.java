package io.exclusiveschedule.spring.internal.trigger;

import io.exclusiveschedule.Job;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.internal.keys.KeyList;
import io.exclusiveschedule.internal.keys.KeyedJob;
import io.exclusiveschedule.spring.internal.declare.ForEach;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.runtime.Tick;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.lang.reflect.Method;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;

/** Calls a {@code forEach} method for one key, through its bean and within an observation. */
final class KeyedMethod implements KeyedJob {

    private static final String OBSERVATION = "exclusive.schedule.key.execution";

    private final MethodJob job;
    private final JobDeclaration declaration;
    private final ForEach forEach;
    private final Supplier<Object> bean;
    private final @Nullable ObservationRegistry observations;

    KeyedMethod(MethodJob job, Supplier<Object> bean, @Nullable ObservationRegistry observations) {
        this.job = job;
        this.declaration = job.declaration();
        this.forEach = declaration.forEach().orElseThrow();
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
    public KeyList keys() {
        return forEach.evaluate(declaration.spec());
    }

    @Override
    public <T> @Nullable T asTask(Job<T, Throwable> work) throws Throwable {
        return job.asTask(work);
    }

    @Override
    public void call(KeyList.Key key) throws Throwable {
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
