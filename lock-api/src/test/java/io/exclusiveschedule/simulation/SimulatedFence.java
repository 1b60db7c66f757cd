package io.exclusiveschedule.simulation;

import io.exclusiveschedule.CommitGuard;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Receipt;
import io.exclusiveschedule.internal.lease.ActiveRun;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The fence of one history, which never loses an entry. Its database can be down, so that grants are given back. */
final class SimulatedFence extends CommitGuard {

    private final Story story;
    private final SimulatedStore store;
    private final Map<String, Long> tokens = new HashMap<>();
    private final Map<String, Receipt> receipts = new HashMap<>();

    SimulatedFence(Story story, SimulatedStore store) {
        super(why -> new SimulatedNode.JobFailure());
        this.story = story;
        this.store = store;
    }

    /** Commits the own transaction of a method that has returned. Returns false if it was rolled back. */
    boolean commit(ActiveRun run) {
        Object transaction = new Object();
        try {
            return !store.fenceDown
                    && run.execute(() -> {
                        run.lease().methodEnded(transaction, true);
                        check(transaction, false);
                        return true;
                    });
        } catch (SimulatedNode.JobFailure refused) {
            return false;
        }
    }

    @Override
    public Optional<Receipt> raise(String name, long token) {
        if (store.fenceDown) {
            store.lastFailure = story.now();
            throw new LockStoreException("no answer from the fence");
        }
        return tokens.merge(name, token, Math::max) > token
                ? Optional.empty()
                : Optional.of(receipts.getOrDefault(name, Receipt.NONE));
    }

    /** Leaves one name out, as if an older holder had it locked. */
    @Override
    public Map<String, Receipt> raiseTogether(Map<String, Long> granted) {
        return granted.keySet().stream()
                .sorted()
                .skip(1)
                .collect(Collectors.toMap(
                        name -> name, name -> raise(name, granted.get(name)).orElseThrow()));
    }

    @Override
    protected long committedToken(String name) {
        return tokens.get(name);
    }

    @Override
    protected long hold(String name, long token, int depth) {
        return tokens.get(name);
    }

    @Override
    protected boolean writeReceipt(String name, long token, Receipt receipt, int depth) {
        Receipt stored = receipts.getOrDefault(name, Receipt.NONE);
        boolean writes = tokens.get(name) == token && !stored.and(receipt).equals(stored);
        receipts.put(name, writes ? stored.and(receipt) : stored);
        return writes;
    }

    @Override
    protected boolean writeCheckpoint(Slot slot, long token, String text) {
        return false;
    }

    @Override
    protected boolean isInTransaction() {
        return false;
    }

    @Override
    protected void listen() {}

    @Override
    public List<String> checkSetUp() {
        return List.of();
    }

    @Override
    public Optional<String> readCheckpoint(Slot slot) {
        return Optional.empty();
    }

    @Override
    public void sweep(long belowToken, Function<String, List<String>> unwanted) {}
}
