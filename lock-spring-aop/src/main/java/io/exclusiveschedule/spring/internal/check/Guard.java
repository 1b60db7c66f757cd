package io.exclusiveschedule.spring.internal.check;

import java.util.Arrays;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.Advised;

/** The advice that locks a bean's jobs. */
public interface Guard extends MethodInterceptor {
    /** Whether the object is a proxy with the guard of any context. */
    static boolean isOn(Object bean) {
        return bean instanceof Advised proxy
                && Arrays.stream(proxy.getAdvisors()).anyMatch(advisor -> advisor.getAdvice() instanceof Guard);
    }
}
