package io.exclusiveschedule.spring.internal.guard;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.Job;
import io.exclusiveschedule.spring.internal.check.Guard;
import io.exclusiveschedule.spring.internal.declare.JobCatalog;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.declare.ReturnShape;
import io.exclusiveschedule.spring.internal.runtime.Tick;
import java.lang.reflect.Method;
import java.util.function.Predicate;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.Pointcut;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.StaticMethodMatcherPointcut;

/** The proxy's door to the invoker: three pieces of advice, from the outermost to the innermost. */
final class ProxyAdvice {
    private static final String TICK = Tick.class.getName();

    /** Goes ahead of {@code @Async}: the invocation crosses to the worker thread, and the tick goes with it. */
    final Advisor handOver;

    final Advisor guard;

    /** Goes last, on woven methods only, and keeps the aspect from locking the call again. */
    final Advisor mark;

    private final JobCatalog catalog;
    private final JobInvoker invoker;

    ProxyAdvice(JobCatalog catalog, JobInvoker invoker) {
        this.catalog = catalog;
        this.invoker = invoker;
        this.handOver = advisor(job -> job.shape() != ReturnShape.REACTIVE, this::handOverTick);
        this.guard = advisor(job -> true, (Guard) this::guard);
        this.mark = advisor(JobDeclaration::isWoven, call -> GuardedCall.proceed(jobOf(call), call::proceed));
    }

    private @Nullable Object handOverTick(MethodInvocation call) throws Throwable {
        ((ProxyMethodInvocation) call).setUserAttribute(TICK, Tick.take(jobOf(call)));
        return call.proceed();
    }

    private @Nullable Object guard(MethodInvocation invocation) throws Throwable {
        ProxyMethodInvocation call = (ProxyMethodInvocation) invocation;
        JobDeclaration job = jobOf(call);
        Job<Object, Throwable> body = job.shape() == ReturnShape.REACTIVE ? repeatable(call) : call::proceed;
        return invoker.invoke(job, call.getArguments(), (Tick) call.getUserAttribute(TICK), body);
    }

    private static Job<Object, Throwable> repeatable(ProxyMethodInvocation call) {
        ProxyMethodInvocation asItIsNow = (ProxyMethodInvocation) call.invocableClone();
        return () -> asItIsNow.invocableClone().proceed();
    }

    private JobDeclaration jobOf(MethodInvocation call) {
        return invoker.jobOf(call.getMethod(), requireNonNull(call.getThis()));
    }

    Advisor advisor(Predicate<JobDeclaration> which, MethodInterceptor advice) {
        Pointcut jobs = new StaticMethodMatcherPointcut() {
            @Override
            public boolean matches(Method method, Class<?> targetClass) {
                JobDeclaration job = catalog.find(method, targetClass);
                return job != null && which.test(job);
            }
        };
        return new DefaultPointcutAdvisor(jobs, advice);
    }
}
