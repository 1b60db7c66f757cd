package io.exclusiveschedule.spring.internal.guard;

import io.exclusiveschedule.spring.internal.check.Guard;
import io.exclusiveschedule.spring.internal.declare.JobCatalog;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.settings.Problems;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopInfrastructureBean;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.autoproxy.AbstractBeanFactoryAwareAdvisingPostProcessor;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.FactoryBean;

/**
 * Puts the guard on each bean that has jobs, and makes the bean known to the aspect. It runs early, right after
 * auto-proxying, because post-processors such as those of message listeners keep the object that they see and would
 * call it unlocked. {@link AdvicePlacement} later moves the guard to its place.
 */
@SuppressWarnings("serial")
public final class GuardingPostProcessor extends AbstractBeanFactoryAwareAdvisingPostProcessor {
    // A later post-processor may wrap the proxy in something that cannot be looked into.
    private static final ThreadLocal<Map<String, Object>> UNPLACED = ThreadLocal.withInitial(HashMap::new);

    private final JobCatalog catalog;
    private final JobInvoker invoker;
    private final EarlyReferences earlyReferences;
    private final Problems problems;
    private final ProxyAdvice advice;

    public GuardingPostProcessor(
            JobCatalog catalog, JobInvoker invoker, EarlyReferences earlyReferences, Problems problems) {
        this.catalog = catalog;
        this.invoker = invoker;
        this.earlyReferences = earlyReferences;
        this.problems = problems;
        this.advice = new ProxyAdvice(catalog, invoker);
        advisor = advice.guard;
        setOrder(HIGHEST_PRECEDENCE + 10);
    }

    @Override
    public void setBeanFactory(BeanFactory beans) {
        super.setBeanFactory(beans);
        setProxyTargetClass(true);
    }

    /** Whether a bean that has no proxy is given one. */
    @Override
    protected boolean isEligible(Class<?> targetClass) {
        return catalog.jobsOf(targetClass).stream().anyMatch(JobDeclaration::isOverridable);
    }

    @Override
    public Object getEarlyBeanReference(Object bean, String beanName) {
        Object reference = needsGuard(bean) ? guard(bean, beanName) : bean;
        if (Guard.isOn(reference)) {
            earlyReferences.handedOut(beanName, reference);
        }
        return reference;
    }

    /** Already now, because a {@code @PostConstruct} method may call a job. */
    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        introduceToAspect(bean);
        return bean;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (!needsGuard(bean)) {
            return bean;
        }
        Class<?> targetClass = AopProxyUtils.ultimateTargetClass(bean);
        catalog.declare(
                bean instanceof FactoryBean<?> ? BeanFactory.FACTORY_BEAN_PREFIX + beanName : beanName, targetClass);
        introduceToAspect(bean);
        Object early = earlyReferences.referenceTo(bean, beanName);
        Object guarded = early != null ? early : guard(bean, beanName);
        if (!Guard.isOn(guarded) && (isEligible(targetClass) || AopUtils.isAopProxy(guarded))) {
            problems.addAll(catalog.jobsOf(targetClass).stream()
                    .map(job -> job.problem("bean \"" + beanName
                            + "\" is behind a proxy that takes no further advice. Move the method to an ordinary bean"))
                    .toList());
        }
        UNPLACED.get().put(beanName, guarded);
        return guarded;
    }

    private boolean needsGuard(Object bean) {
        return !(bean instanceof AopInfrastructureBean)
                && !catalog.jobsOf(AopProxyUtils.ultimateTargetClass(bean)).isEmpty()
                && !Guard.isOn(bean);
    }

    // An existing proxy is guarded even where the class is final, or its transactions would be outside the lock.
    private Object guard(Object bean, String beanName) {
        Object guarded = bean;
        if (bean instanceof Advised proxy && !proxy.isFrozen()) {
            proxy.addAdvisor(0, advice.guard);
        } else {
            guarded = super.postProcessAfterInitialization(bean, beanName);
        }
        if (Guard.isOn(guarded)) {
            ((Advised) guarded).addAdvisor(advice.mark);
        }
        return guarded;
    }

    private void introduceToAspect(Object bean) {
        Object target = JobDeclaration.bare(bean);
        if (!AopUtils.isAopProxy(target)
                && catalog.jobsOf(target.getClass()).stream().anyMatch(JobDeclaration::isWoven)) {
            WovenBeans.register(target, invoker);
        }
    }

    /** What became of the bean with jobs which this thread is making, once. It has no proxy if it needs none. */
    @Nullable
    Object takeGuarded(String beanName) {
        Map<String, Object> unplaced = UNPLACED.get();
        Object guarded = unplaced.remove(beanName);
        if (unplaced.isEmpty()) {
            UNPLACED.remove();
        }
        return guarded;
    }

    ProxyAdvice advice() {
        return advice;
    }
}
