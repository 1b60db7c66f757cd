package io.exclusiveschedule.spring;

import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockStoreException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.util.ReflectionUtils;

/** An in-memory store that a test can take down, and whose calls it can see. */
final class BreakableStore {

    private static final Set<String> WITHOUT_IO = Set.of(
            "toString",
            "hashCode",
            "checkSetUp",
            "checkLock",
            "expiresIdleRecords",
            "diagnoseStall",
            "recordsEveryTick");

    final List<Call> calls = new CopyOnWriteArrayList<>();
    final LockProvider provider;
    volatile boolean down;

    BreakableStore(InMemoryLockProvider store) {
        provider = (LockProvider) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {LockProvider.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("equals")) {
                        return System.identityHashCode(proxy) == System.identityHashCode(arguments[0]);
                    }
                    if (method.getReturnType() == Optional.class) {
                        return Optional.empty();
                    }
                    if (!WITHOUT_IO.contains(method.getName())) {
                        calls.add(new Call(
                                method.getName(),
                                arguments[0],
                                Thread.currentThread().getName()));
                        if (down) {
                            throw new LockStoreException("Connection refused");
                        }
                    }
                    return ReflectionUtils.invokeMethod(method, store, arguments);
                });
    }

    record Call(String method, Object argument, String thread) {}
}
