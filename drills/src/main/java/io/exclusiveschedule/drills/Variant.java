package io.exclusiveschedule.drills;

/** What a drill does only when asked, because it needs more than the checkout and its servers. */
enum Variant {
    /** Some nodes run the released jars. */
    MIXED,
    /** The store's clock steps back too. */
    CLOCK_STEPS,
    /** Nodes reach the store by TLS, and check its certificate. */
    TLS
}
