package io.exclusiveschedule.spring.internal.operate;

import org.jspecify.annotations.Nullable;

/** The parameters of a write that only some actions take, as they were sent. */
record Arguments(
        @Nullable String key,
        @Nullable String tick,
        @Nullable String from,
        @Nullable String to,
        @Nullable String through,
        @Nullable String preview) {

    /** To ignore one would be dangerous: a preview of a run would start it. */
    void refuseThoseNotFor(Action action) {
        refuse(tick, action == Action.RUN, "Only run takes a tick");
        refuse(from, action == Action.BACKFILL, "Only backfill takes from");
        refuse(to, action == Action.BACKFILL, "Only backfill takes to");
        refuse(through, action == Action.SKIP, "Only skip takes through");
        refuse(preview, action.takesRange(), "Only backfill and skip take preview");
    }

    private static void refuse(@Nullable String value, boolean taken, String rule) {
        if (value != null && !taken) {
            throw Refusal.badRequest(rule + ". Leave it out");
        }
    }
}
