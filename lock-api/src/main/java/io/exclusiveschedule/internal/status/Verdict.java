package io.exclusiveschedule.internal.status;

import io.exclusiveschedule.Health;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * A health, and why.
 *
 * @param reason whole sentences; empty if there is nothing to say
 * @param needsAttention whether somebody should look. It holds behind a harmless health too, as for a job that has failed
 *     and was then paused
 */
public record Verdict(Health health, String reason, boolean needsAttention) {

    private static final Set<Health> HARMLESS =
            EnumSet.of(Health.PAUSED, Health.STOPPING, Health.RUNNING, Health.WAITING, Health.NOT_RUN, Health.HEALTHY);

    /** A single finding. */
    public Verdict(Health health, String reason) {
        this(health, reason, !HARMLESS.contains(health));
    }

    /** The first of these in the order of {@link Health}, with the reasons of all that need attention as well. */
    public static Verdict worstOf(List<Verdict> findings) {
        return findings.stream()
                .sorted(Comparator.comparing(Verdict::health))
                .reduce((worst, next) -> next.needsAttention
                        ? new Verdict(worst.health, (worst.reason + " " + next.reason).strip(), true)
                        : worst)
                .orElseThrow();
    }
}
