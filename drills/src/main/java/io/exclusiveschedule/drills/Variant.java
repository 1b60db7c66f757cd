package io.exclusiveschedule.drills;

/** What a drill does only when asked. */
enum Variant {
    /** Short faults of single nodes come twice as often, and at the same time as the other faults. */
    OVERLAP,
    /** Some nodes run the released jars. */
    MIXED,
    /** The store's clock steps back too. */
    CLOCK_STEPS,
    /** Nodes reach the store by TLS, and check its certificate. */
    TLS
}
