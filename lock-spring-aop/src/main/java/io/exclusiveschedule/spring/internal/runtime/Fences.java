package io.exclusiveschedule.spring.internal.runtime;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.slf4j.LoggerFactory;
import org.springframework.util.function.SingletonSupplier;

/**
 * The application's fences as one: each that has a transaction manager of its kind guards every fenced job. They are
 * not asked until a job is fenced.
 *
 * <p>Under {@code backend=memory}, which is for tests, there need be no fence, and a job may be called within the
 * test's own transaction.
 */
final class Fences implements Fence {
    private final SingletonSupplier<List<Fence>> inForce;
    private final boolean inTest;

    Fences(List<Fence> beans, boolean inTest) {
        this.inForce = SingletonSupplier.of(() -> choose(beans, inTest));
        this.inTest = inTest;
    }

    private static List<Fence> choose(List<Fence> beans, boolean inTest) {
        List<Fence> applicable = beans.stream().filter(Fence::isApplicable).toList();
        if (applicable.isEmpty() && inTest) {
            LoggerFactory.getLogger(ExclusiveSchedule.class)
                    .info(
                            "The backend is memory and there is no database to fence, so fenced jobs run without a fence");
            return List.of();
        }
        // Where none applies, the first says what it lacks.
        return applicable.isEmpty() ? List.of(beans.get(0)) : applicable;
    }

    @Override
    public List<String> checkSetUp() {
        return inForce.obtain().stream()
                .flatMap(fence -> fence.checkSetUp().stream())
                .toList();
    }

    @Override
    public boolean covers(Object transactionManager) {
        List<Fence> fences = inForce.obtain();
        return fences.isEmpty() || fences.stream().anyMatch(fence -> fence.covers(transactionManager));
    }

    @Override
    public void checkCaller(String name) {
        if (!inTest) {
            inForce.obtain().forEach(fence -> fence.checkCaller(name));
        }
    }

    @Override
    public boolean raise(String name, long token) {
        return inForce.obtain().stream().allMatch(fence -> fence.raise(name, token));
    }

    @Override
    public Scope guard(String name, long token, Runnable superseded) {
        Deque<Scope> open = new ArrayDeque<>();
        Scope all = () -> open.forEach(Scope::close);
        try {
            inForce.obtain().forEach(fence -> open.push(fence.guard(name, token, superseded)));
        } catch (RuntimeException e) {
            all.close();
            throw e;
        }
        return all;
    }
}
