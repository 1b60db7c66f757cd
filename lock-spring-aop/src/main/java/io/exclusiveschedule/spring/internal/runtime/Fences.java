package io.exclusiveschedule.spring.internal.runtime;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.Receipt;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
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
    public Optional<Receipt> raise(String name, long token) {
        Optional<Receipt> all = Optional.of(Receipt.NONE);
        for (Fence fence : inForce.obtain()) {
            all = all.flatMap(others -> fence.raise(name, token).map(others::and));
        }
        return all;
    }

    @Override
    public Scope guard(String name, long token, Runnable superseded) {
        List<Scope> open = new ArrayList<>();
        try {
            inForce.obtain().forEach(fence -> open.add(fence.guard(name, token, superseded)));
        } catch (RuntimeException e) {
            Scope.all(open).close();
            throw e;
        }
        return Scope.all(open);
    }

    @Override
    public Optional<String> readCheckpoint(Slot slot) {
        return inForce.obtain().stream()
                .flatMap(fence -> fence.readCheckpoint(slot).stream())
                .findFirst();
    }

    @Override
    public void sweep(long belowToken, Function<String, List<String>> unwanted) {
        inForce.obtain().forEach(fence -> fence.sweep(belowToken, unwanted));
    }
}
