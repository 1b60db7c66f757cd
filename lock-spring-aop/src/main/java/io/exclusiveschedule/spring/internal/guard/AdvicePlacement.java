package io.exclusiveschedule.spring.internal.guard;

import io.exclusiveschedule.spring.internal.check.Guard;
import io.exclusiveschedule.spring.internal.declare.JobCatalog;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.declare.MethodRules;
import io.exclusiveschedule.spring.internal.declare.ReturnShape;
import io.exclusiveschedule.spring.internal.declare.Transactions;
import io.exclusiveschedule.spring.internal.settings.Problems;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.interceptor.AsyncExecutionInterceptor;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.ClassUtils;

/**
 * Moves the guard inside {@code @Async} and outside all other advice, and checks what only the finished proxy shows.
 *
 * <p>No order value gives that place, because Spring's async and retry post-processors put their advice first whatever
 * the order. This one is deliberately not {@code Ordered}, so it runs after them, and before scheduling sees the bean.
 */
public final class AdvicePlacement implements BeanPostProcessor {

    private static final String WOVEN_ASYNC = "org.springframework.scheduling.config.internalAsyncExecutionAspect";

    private final ConfigurableListableBeanFactory beans;
    private final GuardingPostProcessor guarding;
    private final JobCatalog catalog;
    private final Problems problems;

    public AdvicePlacement(
            ConfigurableListableBeanFactory beans,
            GuardingPostProcessor guarding,
            JobCatalog catalog,
            Problems problems) {
        this.beans = beans;
        this.guarding = guarding;
        this.catalog = catalog;
        this.problems = problems;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        Object guarded = guarding.takeGuarded(beanName);
        if (guarded != null) {
            boolean asyncOutside = Guard.isOn(guarded) && place((Advised) guarded);
            boolean asyncOnAnotherLayer = Stream.concat(layers(bean), layers(guarded))
                    .anyMatch(layer -> !Guard.isOn(layer) && asyncAdvisor(layer).isPresent());
            for (JobDeclaration job : catalog.jobsOf(AopProxyUtils.ultimateTargetClass(guarded))) {
                boolean advised = job.isAdvisedBy(guarded);
                if (!advised && job.problems().isEmpty()) {
                    checkUnadvised(job, guarded);
                }
                if (advised && Guard.isOn(guarded) && mayHaveReceipts(job)) {
                    job.setHasReceipts(ReceiptAdvice.placeOn((Advised) guarded, job, guarding.advice()));
                }
                checkLifecycle(job, beanName);
                checkAsync(job, advised && asyncOutside, asyncOnAnotherLayer || beans.containsBean(WOVEN_ASYNC));
            }
        }
        return bean;
    }

    private boolean mayHaveReceipts(JobDeclaration job) {
        return job.spec().fenced()
                && job.shape() == ReturnShape.VALUE
                && ClassUtils.isPresent(
                        "org.springframework.transaction.TransactionManager", beans.getBeanClassLoader());
    }

    /** Returns whether the proxy has async advice. */
    private boolean place(Advised proxy) {
        ProxyAdvice advice = guarding.advice();
        proxy.removeAdvisor(advice.guard);
        proxy.addAdvisor(0, advice.guard);
        proxy.removeAdvisor(advice.mark);
        proxy.addAdvisor(advice.mark);
        Optional<Advisor> async = asyncAdvisor(proxy);
        async.ifPresent(advisor -> {
            proxy.removeAdvisor(advisor);
            proxy.addAdvisor(0, advisor);
            proxy.addAdvisor(0, advice.handOver);
        });
        return async.isPresent();
    }

    private static Optional<Advisor> asyncAdvisor(Advised proxy) {
        return Arrays.stream(proxy.getAdvisors())
                .filter(advisor -> advisor.getAdvice() instanceof AsyncExecutionInterceptor)
                .findFirst();
    }

    private static Stream<Advised> layers(@Nullable Object bean) {
        return bean instanceof Advised proxy
                ? Stream.concat(Stream.of(proxy), layers(AopProxyUtils.getSingletonTarget(proxy)))
                : Stream.empty();
    }

    private void checkUnadvised(JobDeclaration job, Object guarded) {
        if (!job.isWoven() && AopUtils.isJdkDynamicProxy(guarded)) {
            problems.add(
                    job.problem("the proxy cannot reach it, because the bean is proxied by its interfaces and none has"
                            + " the method. Add it to one, or use proxyTargetClass = true"));
        } else if (job.isWoven() && Transactions.wantedBy(job.method()) && !Transactions.areWoven(beans)) {
            problems.add(job.problem("the weaver locks it, but it would have no transaction, because no proxy reaches"
                    + " it. Make it public and not final, or weave transactions too, with"
                    + " @EnableTransactionManagement(mode = AdviceMode.ASPECTJ)"));
        }
    }

    private void checkLifecycle(JobDeclaration job, String beanName) {
        if (beans.containsBeanDefinition(beanName) && job.method().getParameterCount() == 0) {
            BeanDefinition definition = beans.getMergedBeanDefinition(beanName);
            if (Arrays.asList(definition.getInitMethodName(), definition.getDestroyMethodName())
                    .contains(job.method().getName())) {
                problems.add(job.problem("the proxy cannot reach it, because " + MethodRules.LIFECYCLE_CALLBACK));
            }
        }
    }

    private void checkAsync(JobDeclaration job, boolean asyncOutside, boolean asyncElsewhere) {
        boolean annotated = AnnotatedElementUtils.hasAnnotation(job.method(), Async.class)
                || AnnotatedElementUtils.hasAnnotation(job.beanClass(), Async.class);
        boolean onWorker = annotated && asyncOutside;
        if (annotated && asyncElsewhere) {
            problems.add(job.problem(
                    "@Async is woven in or on another proxy, so the lock and the tick cannot follow the work."
                            + " Use @EnableAsync in proxy mode, on a bean that no other post-processor wraps"));
        }
        if (job.shape() == ReturnShape.PLAIN_FUTURE && !onWorker) {
            problems.add(
                    job.problem("it returns Future, which does not say when it is done. Return CompletableFuture, or"
                            + " use @Async with @EnableAsync"));
        }
        if (job.shape() == ReturnShape.STAGE && job.spec().fenced() && !onWorker) {
            problems.add(
                    job.problem(
                            "fenced = true covers transactions on the job's thread, but this method returns a"
                                    + " future and works elsewhere. Do the work in the method, with @Async if the caller must not wait"));
        }
    }
}
