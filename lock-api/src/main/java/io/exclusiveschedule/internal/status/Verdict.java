package io.exclusiveschedule.internal.status;

import io.exclusiveschedule.Health;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A health, and why.
 *
 * @param reason whole sentences; empty if there is nothing to say
 */
public record Verdict(Health health, String reason) {

    /** The first of these in the order of {@link Health}, with the reasons of all that need attention as well. */
    public static Verdict worstOf(List<Verdict> findings) {
        List<Verdict> sorted =
                findings.stream().sorted(Comparator.comparing(Verdict::health)).toList();
        Stream<Verdict> others = sorted.stream().skip(1).filter(other -> other.health.needsAttention());
        return new Verdict(
                sorted.get(0).health,
                Stream.concat(Stream.of(sorted.get(0)), others)
                        .map(Verdict::reason)
                        .collect(Collectors.joining(" "))
                        .strip());
    }
}
