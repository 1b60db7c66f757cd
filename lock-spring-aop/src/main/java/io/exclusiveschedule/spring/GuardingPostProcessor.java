package io.exclusiveschedule.spring;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.Pointcut;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopInfrastructureBean;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.autoproxy.AbstractBeanFactoryAwareAdvisingPostProcessor;
import org.springframework.aop.interceptor.AsyncExecutionInterceptor;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;

/**
 * Puts the aspect on each bean that has jobs: inside {@code @Async}, and outside all other advice.
 *
 * <p>No order value can do that, because Spring's async and retry post-processors put their advice first whatever the
 * order. This one is deliberately not {@code Ordered}, so it runs after them, and before scheduling sees the bean.
 */
final class GuardingPostProcessor implements SmartInstantiationAwareBeanPostProcessor {

    private static final String WOVEN_ASYNC = "org.springframework.scheduling.config.internalAsyncExecutionAspect";

    private final BeanFactory beans;
    private final JobCatalog catalog;
    private final Problems problems;
    private final Advisor guard;
    private final Advisor handOver;
    private final ProxyMaker proxyMaker;

    GuardingPostProcessor(BeanFactory beans, JobCatalog catalog, ExclusiveScheduleAspect aspect, Problems problems) {
        this.beans = beans;
        this.catalog = catalog;
        this.problems = problems;
        Pointcut jobs = new StaticMethodMatcherPointcut() {
            @Override
            public boolean matches(Method method, Class<?> targetClass) {
                return catalog.find(method, targetClass) != null;
            }
        };
        this.guard = new DefaultPointcutAdvisor(jobs, aspect);
        this.handOver = new DefaultPointcutAdvisor(jobs, (MethodInterceptor) aspect::handOverTick);
        this.proxyMaker = new ProxyMaker(guard, beans);
    }

    @Override
    public Class<?> determineBeanType(Class<?> beanClass, String beanName) {
        return canGuard(catalog.jobsOf(beanClass)) ? proxyMaker.determineBeanType(beanClass, beanName) : beanClass;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        Class<?> targetClass = AopProxyUtils.ultimateTargetClass(bean);
        Collection<ExclusiveJob> jobs = catalog.jobsOf(targetClass);
        if (jobs.isEmpty() || bean instanceof AopInfrastructureBean) {
            return bean;
        }
        catalog.declare(beanName, targetClass);
        if (!canGuard(jobs)) {
            return bean;
        }
        Object guarded = isGuarded(bean) ? bean : proxyMaker.postProcessAfterInitialization(bean, beanName);
        if (!isGuarded(guarded)) {
            jobs.forEach(job -> problems.add(job.problem("bean \"" + beanName
                    + "\" is behind a proxy that takes no further advice. Move the method to an ordinary bean")));
            return bean;
        }
        Advised proxy = (Advised) guarded;
        Advisor async = place(proxy);
        jobs.forEach(job -> check(job, guarded, async, targetClass));
        return guarded;
    }

    // Jobs with problems stop start-up anyway, but until then the others must stay locked if they can.
    private static boolean canGuard(Collection<ExclusiveJob> jobs) {
        return jobs.stream()
                .anyMatch(job -> !Modifier.isFinal(job.beanClass().getModifiers())
                        && !Modifier.isPrivate(job.method().getModifiers()));
    }

    private boolean isGuarded(Object bean) {
        return bean instanceof Advised proxy && proxy.indexOf(guard) >= 0;
    }

    /** Returns the proxy's async advisor, if it has one. */
    private @Nullable Advisor place(Advised proxy) {
        proxy.removeAdvisor(guard);
        proxy.removeAdvisor(handOver);
        Advisor async = Arrays.stream(proxy.getAdvisors())
                .filter(advisor -> advisor.getAdvice() instanceof AsyncExecutionInterceptor)
                .findFirst()
                .orElse(null);
        if (async == null) {
            proxy.addAdvisor(0, guard);
        } else {
            // A retry that was ordered outside @Async would be outside the lock too, so @Async moves to the front.
            proxy.removeAdvisor(async);
            proxy.addAdvisor(0, guard);
            proxy.addAdvisor(0, async);
            proxy.addAdvisor(0, handOver);
        }
        return async;
    }

    private void check(ExclusiveJob job, Object proxy, @Nullable Advisor async, Class<?> targetClass) {
        Method method = job.method();
        boolean annotatedAsync = AnnotatedElementUtils.hasAnnotation(method, Async.class)
                || AnnotatedElementUtils.hasAnnotation(targetClass, Async.class);
        boolean onWorker = async != null && annotatedAsync;
        if (AopUtils.isJdkDynamicProxy(proxy)
                && Arrays.stream(proxy.getClass().getMethods())
                        .noneMatch(exposed -> job.equals(catalog.find(exposed, targetClass)))) {
            problems.add(
                    job.problem("the proxy cannot reach it, because the bean is proxied by its interfaces and none has"
                            + " the method. Add it to one, or use proxyTargetClass = true"));
        }
        if (annotatedAsync && beans.containsBean(WOVEN_ASYNC)) {
            problems.add(job.problem(
                    "@Async is woven in, so the work would outlast the lock. Use @EnableAsync in proxy mode"));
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

    @SuppressWarnings("serial")
    private static final class ProxyMaker extends AbstractBeanFactoryAwareAdvisingPostProcessor {

        ProxyMaker(Advisor guard, BeanFactory beans) {
            advisor = guard;
            setBeanFactory(beans);
            setProxyTargetClass(true);
            if (beans instanceof ConfigurableBeanFactory configurable) {
                setBeanClassLoader(requireNonNull(configurable.getBeanClassLoader()));
            }
        }
    }
}
