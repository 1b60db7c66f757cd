package io.exclusiveschedule.simulation;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Receipt;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A fence whose database can be down, so that grants are given back unused. It guards nothing. */
record SimulatedFence(Story story, SimulatedStore store) implements Fence {

    @Override
    public Optional<Receipt> raise(String name, long token) {
        if (store.fenceDown) {
            store.lastFailure = story.now();
            throw new LockStoreException("no answer from the fence");
        }
        return Optional.of(Receipt.NONE);
    }

    /** Leaves one name out, as if an older holder had it locked. */
    @Override
    public Map<String, Receipt> raiseTogether(Map<String, Long> tokens) {
        return tokens.keySet().stream()
                .sorted()
                .skip(1)
                .collect(Collectors.toMap(
                        name -> name, name -> raise(name, tokens.get(name)).orElseThrow()));
    }

    @Override
    public List<String> checkSetUp() {
        return List.of();
    }

    @Override
    public void checkCaller(String name) {}

    @Override
    public Scope guard(String name, long token, Runnable superseded) {
        return () -> {};
    }

    @Override
    public Optional<String> readCheckpoint(Slot slot) {
        return Optional.empty();
    }

    @Override
    public void sweep(long belowToken, Function<String, List<String>> unwanted) {}
}
