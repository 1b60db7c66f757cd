package io.exclusiveschedule.spring.internal.declare;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.internal.scan.Weaving;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.expression.ExpressionException;

/** One annotated method of one bean class. Equal only to itself. */
public final class JobDeclaration {

    private final Class<?> beanClass;
    private final Method method;
    private final Attributes declared;
    private final List<String> problems;
    private final boolean woven;
    private volatile boolean hasReceipts;

    JobDeclaration(Class<?> beanClass, Method method, Attributes declared, List<String> faults) {
        this.beanClass = beanClass;
        this.method = method;
        this.declared = declared;
        this.woven = Weaving.covers(method);
        this.problems = faults.stream().map(this::problem).toList();
    }

    /** The declared name, with its SpEL parts not worked out. */
    public String name() {
        return declared.spec.job();
    }

    public Class<?> beanClass() {
        return beanClass;
    }

    public Method method() {
        return method;
    }

    public LockSpec spec() {
        return declared.spec;
    }

    public boolean hasDynamicName() {
        return declared.dynamicName != null;
    }

    public String provider() {
        return declared.provider;
    }

    public ReturnShape shape() {
        return declared.shape;
    }

    public boolean oncePerTick() {
        return declared.annotation.oncePerTick();
    }

    public Optional<ForEach> forEach() {
        return Optional.ofNullable(declared.forEach);
    }

    /** The name of the job that it follows. */
    public Optional<String> leader() {
        return Optional.ofNullable(declared.leader);
    }

    /** Whether it has {@code @Scheduled} or a leader, even if its schedule is switched off or its bean not yet made. */
    public boolean isScheduled() {
        return declared.scheduled;
    }

    /** Whether the method's own transaction commits at most once for each tick. Known once its bean has been made. */
    public boolean isExactlyOnce() {
        return hasReceipts && oncePerTick() && isScheduled();
    }

    public void setHasReceipts(boolean hasReceipts) {
        this.hasReceipts = hasReceipts;
    }

    /** Whether the aspect locks it, however it is called. */
    public boolean isWoven() {
        return woven;
    }

    /** Whether a proxy that extends the bean's class can advise it. */
    public boolean isOverridable() {
        return MethodRules.whyNotOverridable(beanClass, method).isEmpty();
    }

    /** Whether a call on this object passes through a proxy's advice. */
    public boolean isAdvisedBy(Object bean) {
        return AopUtils.isJdkDynamicProxy(bean)
                ? Arrays.stream(bean.getClass().getMethods())
                        .anyMatch(exposed -> method.equals(AopUtils.getMostSpecificMethod(exposed, beanClass)))
                : AopUtils.isAopProxy(bean) && isOverridable();
    }

    /** What to call the method on: the bean, or the object behind its proxy where only the aspect reaches it. */
    public Object receiverIn(Object bean) {
        return woven && !isAdvisedBy(bean) ? bare(bean) : bean;
    }

    /** The object behind all of a bean's proxies. */
    public static Object bare(Object bean) {
        Object target = AopProxyUtils.getSingletonTarget(bean);
        return target == null ? bean : bare(target);
    }

    public boolean hasCondition() {
        return declared.condition != null;
    }

    public List<String> problems() {
        return problems;
    }

    public String problem(String fault) {
        return this + ": " + fault;
    }

    public boolean conditionHolds(@Nullable Object[] arguments) {
        JobExpression condition = declared.condition;
        try {
            return condition == null || condition.isTrue(arguments);
        } catch (IllegalArgumentException | ExpressionException e) {
            throw new IllegalArgumentException(
                    problem("condition = \"" + condition + "\" failed. " + e.getMessage()), e);
        }
    }

    public LockSpec specFor(@Nullable Object[] arguments) {
        ForEach keys = declared.forEach;
        if (keys != null) {
            try {
                return declared.spec.withKey(keys.keyOfCall(arguments));
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(problem(String.valueOf(e.getMessage())), e);
            }
        }
        JobExpression name = declared.dynamicName;
        try {
            return name == null ? declared.spec : declared.spec.withDynamicName(name.text(arguments));
        } catch (IllegalArgumentException | ExpressionException e) {
            throw new IllegalArgumentException(problem("name = \"" + name + "\" failed. " + e.getMessage()), e);
        }
    }

    @Override
    public String toString() {
        return beanClass.getName() + "." + method.getName() + "()";
    }

    /** What the annotations say, with placeholders and defaults applied. */
    record Attributes(
            ExclusiveSchedule annotation,
            LockSpec spec,
            @Nullable JobExpression dynamicName,
            @Nullable JobExpression condition,
            @Nullable ForEach forEach,
            String provider,
            @Nullable String leader,
            ReturnShape shape,
            boolean scheduled) {}
}
