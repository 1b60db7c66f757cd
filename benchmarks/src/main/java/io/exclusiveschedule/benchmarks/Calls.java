package io.exclusiveschedule.benchmarks;

import io.exclusiveschedule.LockProvider;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Counts the calls that reach a store. One call may carry a batch. */
final class Calls {

    private static final Set<String> COUNTED = Set.of("read", "claim", "renew", "release", "replace", "delete", "page");

    private final Map<String, Integer> byMethod = new ConcurrentHashMap<>();

    LockProvider to(LockProvider provider) {
        return (LockProvider) Proxy.newProxyInstance(
                Calls.class.getClassLoader(), new Class<?>[] {LockProvider.class}, (self, method, values) -> {
                    if (method.getName().equals("equals")) {
                        return self == values[0];
                    }
                    if (COUNTED.contains(method.getName())) {
                        byMethod.merge(method.getName(), 1, Integer::sum);
                    }
                    try {
                        return method.invoke(provider, values);
                    } catch (InvocationTargetException e) {
                        throw e.getTargetException();
                    }
                });
    }

    int all() {
        return byMethod.values().stream().mapToInt(Integer::intValue).sum();
    }

    int releases() {
        return byMethod.getOrDefault("release", 0);
    }

    void reset() {
        byMethod.clear();
    }
}
