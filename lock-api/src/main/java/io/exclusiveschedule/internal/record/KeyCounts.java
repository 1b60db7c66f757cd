package io.exclusiveschedule.internal.record;

import java.time.Instant;

/** How the keys of one tick stand. */
public record KeyCounts(int done, int running, int failed, int waiting, int skipped) {

    public static final KeyCounts NONE = new KeyCounts(0, 0, 0, 0, 0);

    /** As the latest round that ended left them. */
    public static KeyCounts in(State round) {
        return new KeyCounts(
                round.count(Fact.KEYS_DONE),
                round.count(Fact.KEYS_RUNNING),
                round.count(Fact.KEYS_FAILED),
                round.count(Fact.KEYS_WAITING),
                round.count(Fact.KEYS_SKIPPED));
    }

    public int total() {
        return done + running + failed + waiting + skipped;
    }

    /** Notes these counts for the round's tick, and whether there are new successes for its followers. */
    public State writeTo(State round) {
        Instant tick = round.time(Fact.TICK);
        int doneBefore = tick.equals(round.get(Fact.KEYS_TICK)) ? round.count(Fact.KEYS_DONE) : 0;
        // In a repeat a key that was done may fail, and hide another that has newly succeeded.
        boolean news = done > (round.has(Fact.REPEAT_ALL) && doneBefore < total() ? 0 : doneBefore);
        State state = news
                ? round.with(Fact.KEYS_SUCCEEDED, tick).with(Fact.GOOD_ROUNDS, round.count(Fact.GOOD_ROUNDS) + 1)
                : round;
        return state.with(Fact.KEYS_TICK, tick)
                .with(Fact.KEYS_DONE, done)
                .with(Fact.KEYS_RUNNING, running)
                .with(Fact.KEYS_FAILED, failed)
                .with(Fact.KEYS_WAITING, waiting)
                .with(Fact.KEYS_SKIPPED, skipped);
    }
}
