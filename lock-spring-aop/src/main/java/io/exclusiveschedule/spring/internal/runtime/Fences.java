package io.exclusiveschedule.spring.internal.runtime;

import io.exclusiveschedule.CompositeFence;
import io.exclusiveschedule.Fence;
import io.exclusiveschedule.spring.ExclusiveSchedule;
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
final class Fences extends CompositeFence {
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
    protected List<Fence> parts() {
        return inForce.obtain();
    }

    @Override
    public boolean covers(Object transactionManager) {
        return parts().isEmpty() || super.covers(transactionManager);
    }

    @Override
    public void checkCaller(String name) {
        if (!inTest) {
            super.checkCaller(name);
        }
    }
}
