package io.exclusiveschedule.spring.internal.check;

import io.exclusiveschedule.spring.internal.declare.JobCatalog;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.runtime.Stores;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What a job's {@code after} needs of the job that it names. */
final class PipelineRules {

    private PipelineRules() {}

    static Optional<String> fault(JobDeclaration job, JobCatalog catalog) {
        if (job.leader().isEmpty()) {
            return Optional.empty();
        }
        JobDeclaration leader = catalog.leaderOf(job).orElse(null);
        if (leader == null) {
            List<String> others = catalog.jobs().stream()
                    .filter(other -> other.isScheduled() && !other.equals(job))
                    .map(JobDeclaration::name)
                    .toList();
            return Optional.of(attribute(job) + " names no annotated job of this application that has @Scheduled or"
                    + " after. Use one of " + new TreeSet<>(others));
        }
        if (!leader.oncePerTick() || leader.hasDynamicName()) {
            return Optional.of(attribute(job) + " must find the ticks of " + leader + " in one record. Give that"
                    + " method a fixed name, and leave out oncePerTick = false");
        }
        return circleFrom(job, catalog)
                .map(circle -> attribute(job) + " closes a circle, " + circle
                        + ", so none of them would ever run. Give one of them @Scheduled in place of after");
    }

    /** A follower reads its leader's record and its own in one call. */
    static Optional<String> otherStore(JobDeclaration job, JobCatalog catalog, Stores stores) {
        try {
            return catalog.leaderOf(job)
                    .filter(leader -> !stores.of(leader).equals(stores.of(job)))
                    .map(leader -> attribute(job) + " names a job on another store, "
                            + stores.of(leader).provider() + ". Give both the same provider");
        } catch (Stores.Missing reportedForTheLeader) {
            return Optional.empty();
        }
    }

    private static Optional<String> circleFrom(JobDeclaration job, JobCatalog catalog) {
        Set<String> chain = new LinkedHashSet<>();
        JobDeclaration next = job;
        while (next != null && chain.add(next.name())) {
            next = catalog.leaderOf(next).orElse(null);
        }
        return job.equals(next)
                ? Optional.of(String.join(" after ", chain) + " after " + job.name())
                : Optional.empty();
    }

    private static String attribute(JobDeclaration job) {
        return "after = \"" + job.leader().orElseThrow() + "\"";
    }
}
