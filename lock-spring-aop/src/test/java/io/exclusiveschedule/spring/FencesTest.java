package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.Receipt;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** How an application's fence beans act together. */
class FencesTest extends ClusterTest {
    private final List<String> steps = new ArrayList<>();

    static class Fenced {
        @ExclusiveSchedule(name = "fenced", fenced = true)
        void run(Runnable work) {
            work.run();
        }
    }

    private TestCluster.Node nodeWith(boolean... applicable) {
        TestCluster.Node node = cluster.prepare(Fenced.class);
        for (int i = 0; i < applicable.length; i++) {
            Fence fence = new Noting(steps, i, applicable[i]);
            node.context.registerBean("fence" + i, Fence.class, () -> fence);
        }
        return node;
    }

    @Test
    void promise5_everyFenceThatAppliesGuardsTheJob() {
        nodeWith(true, false, true).start().bean(Fenced.class).run(() -> steps.add("work"));

        assertThat(steps).containsExactly("raise 0", "raise 2", "guard 0", "guard 2", "work", "close 2", "close 0");
    }

    @Test
    void promise5_ifNoneAppliesTheFirstSaysWhatItLacks() {
        assertThatThrownBy(nodeWith(false, false)::start)
                .hasMessageContaining("0 has no manager")
                .hasMessageNotContaining("1 has no manager");
    }

    @Test
    void underTheMemoryBackendAFencedJobNeedsNoFence() {
        nodeWith()
                .with("exclusive-schedule.backend", "memory")
                .start()
                .bean(Fenced.class)
                .run(() -> steps.add("work"));

        assertThat(steps).containsExactly("work");
    }

    private record Noting(List<String> steps, int number, boolean isApplicable) implements Fence {
        @Override
        public List<String> checkSetUp() {
            return isApplicable ? List.of() : List.of(number + " has no manager");
        }

        @Override
        public void checkCaller(String name) {}

        @Override
        public Optional<Receipt> raise(String name, long token) {
            steps.add("raise " + number);
            return Optional.of(Receipt.NONE);
        }

        @Override
        public Optional<String> readCheckpoint(Slot slot) {
            return Optional.empty();
        }

        @Override
        public void sweep(long belowToken, Function<String, List<String>> unwanted) {}

        @Override
        public Scope guard(String name, long token, Runnable superseded) {
            steps.add("guard " + number);
            return () -> steps.add("close " + number);
        }
    }
}
