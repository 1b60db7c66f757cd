package io.exclusiveschedule;

import java.util.List;

/** The scopes of one run in several databases. */
record Scopes(List<Fence.Scope> all) implements Fence.Scope {

    @Override
    public void expect(Fence.OwnTransaction transaction) {
        all.forEach(scope -> scope.expect(transaction));
    }

    // A test without a database has nothing to keep it in, and must still be able to run the job.
    @Override
    public boolean checkpoint(Fence.Slot slot, String text) {
        return all.isEmpty() || all.stream().anyMatch(scope -> scope.checkpoint(slot, text));
    }

    @Override
    public void close() {
        for (int i = all.size() - 1; i >= 0; i--) {
            all.get(i).close();
        }
    }
}
