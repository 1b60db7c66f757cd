package io.exclusiveschedule.benchmarks;

/** A measurement that did other work than it claims must fail, not report a figure. */
final class Checks {

    private Checks() {}

    static void that(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException("The measurement is void, because " + otherwise);
        }
    }
}
