package io.exclusiveschedule;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Several fences as one: each of them guards every fenced job. The parts are not asked for until a job is fenced. */
public abstract class CompositeFence implements Fence {

    /** For subclasses. */
    protected CompositeFence() {}

    /** The fences in force, the same each time. It is called for every step, so it must be cheap. */
    protected abstract List<? extends Fence> parts();

    @Override
    public List<String> checkSetUp() {
        return parts().stream()
                .flatMap(part -> part.checkSetUp().stream())
                .distinct()
                .toList();
    }

    @Override
    public boolean covers(Object transactionManager) {
        return parts().stream().anyMatch(part -> part.covers(transactionManager));
    }

    @Override
    public void checkCaller(String name) {
        parts().forEach(part -> part.checkCaller(name));
    }

    @Override
    public Optional<Receipt> raise(String name, long token) {
        Optional<Receipt> all = Optional.of(Receipt.NONE);
        for (Fence part : parts()) {
            all = all.flatMap(others -> part.raise(name, token).map(others::and));
        }
        return all;
    }

    @Override
    public Map<String, Receipt> raiseTogether(Map<String, Long> tokens) {
        Map<String, Receipt> all = new HashMap<>();
        tokens.keySet().forEach(name -> all.put(name, Receipt.NONE));
        for (Fence part : parts()) {
            Map<String, Receipt> raised = part.raiseTogether(tokens);
            all.keySet().retainAll(raised.keySet());
            all.replaceAll((name, others) -> others.and(requireNonNull(raised.get(name))));
        }
        return all;
    }

    @Override
    public Scope guard(String name, long token, Runnable superseded) {
        Scopes open = new Scopes(new ArrayList<>());
        try {
            parts().forEach(part -> open.all.add(part.guard(name, token, superseded)));
        } catch (RuntimeException e) {
            open.close();
            throw e;
        }
        return open;
    }

    @Override
    public Optional<String> readCheckpoint(Slot slot) {
        return parts().stream()
                .flatMap(part -> part.readCheckpoint(slot).stream())
                .findFirst();
    }

    @Override
    public void sweep(long belowToken, Function<String, List<String>> unwanted) {
        parts().forEach(part -> part.sweep(belowToken, unwanted));
    }

    private record Scopes(List<Scope> all) implements Scope {

        @Override
        public void expect(OwnTransaction transaction) {
            all.forEach(scope -> scope.expect(transaction));
        }

        // A test without a database has nothing to keep it in, and must still be able to run the job.
        @Override
        public boolean checkpoint(Slot slot, String text) {
            return all.isEmpty() || all.stream().anyMatch(scope -> scope.checkpoint(slot, text));
        }

        @Override
        public void close() {
            for (int i = all.size() - 1; i >= 0; i--) {
                all.get(i).close();
            }
        }
    }
}
