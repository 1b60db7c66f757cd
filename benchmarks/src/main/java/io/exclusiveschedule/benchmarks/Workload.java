package io.exclusiveschedule.benchmarks;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What is measured, and who takes part. */
enum Workload {
    CYCLE,
    REFUSAL,
    CONTENTION,
    RENEWAL,
    ASPECT,
    HOLD,
    LIMIT,
    KEYS,
    SCALE,
    RECEIPTS,
    CALLS,
    BACKLOG,
    PROGRESS,
    HISTORY,
    VIRTUAL;

    /** Empty if this workload does not apply to the store. */
    List<Contender> lineUp(Store store) {
        if ((this == ASPECT || this == VIRTUAL) != (store == Store.MEMORY)) {
            return List.of();
        }
        if (givesFindings()) {
            return store == Store.POSTGRESQL || store == Store.MEMORY ? List.of(Contender.OURS) : List.of();
        }
        return Stream.of(Contender.values())
                .filter(contender -> admits(contender, store))
                .toList();
    }

    /** Whether it is one program on one store, which words its own results. */
    boolean givesFindings() {
        return compareTo(KEYS) >= 0;
    }

    /** As {@code --only} has it. */
    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    private boolean admits(Contender contender, Store store) {
        boolean locks = this == CYCLE || this == REFUSAL || this == CONTENTION;
        return switch (contender) {
            case OURS -> this != LIMIT;
            case OURS_SCHEDULED -> this == CYCLE;
            case OURS_DURABLE -> this == CYCLE && store == Store.POSTGRESQL;
            case OURS_ON_REGISTRY, OURS_ON_REDISSON -> store == Store.REDIS;
            case SHEDLOCK -> locks || this == RENEWAL;
            case BARE_REGISTRY, BARE_RLOCK -> locks && store == Store.REDIS;
            case FLOOR -> this == CYCLE;
        };
    }
}
