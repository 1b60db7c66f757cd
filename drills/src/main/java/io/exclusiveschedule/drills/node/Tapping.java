package io.exclusiveschedule.drills.node;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.LockProvider;
import java.util.List;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Puts the tap before the provider, and any sabotage before the provider and the fence. */
record Tapping(StoreTap tap, List<Sabotage> sabotage) implements BeanPostProcessor {

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (!(bean instanceof LockProvider) && !(bean instanceof Fence && !sabotage.isEmpty())) {
            return bean;
        }
        ProxyFactory proxy = new ProxyFactory(bean);
        if (bean instanceof LockProvider) {
            proxy.addAdvice(tap);
        }
        sabotage.forEach(proxy::addAdvice);
        return proxy.getProxy();
    }
}
