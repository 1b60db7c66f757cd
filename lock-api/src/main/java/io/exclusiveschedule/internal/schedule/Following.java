package io.exclusiveschedule.internal.schedule;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.internal.record.Due;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.State;
import io.exclusiveschedule.internal.record.Times;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** When a job that follows another is due. Pure. */
final class Following {

    private Following() {}

    /** The leader's newest tick with successes that the follower has not taken up. */
    static Optional<Due> due(Situation situation) {
        Ledger leader = situation.leader();
        Instant tick = leader == null ? null : newestOf(leader);
        if (leader == null || tick == null || tick.isBefore(situation.state().time(Fact.TICK))) {
            return Optional.empty();
        }
        State own = situation.state();
        boolean givenBack =
                tick.equals(situation.ledger().tick()) && situation.ledger().attempts() == 0;
        boolean moreKeys = tick.equals(own.get(Fact.FOLLOWED))
                && leader.state().count(Fact.GOOD_ROUNDS) != own.count(Fact.FOLLOWED_ROUNDS);
        return tick.isAfter(own.time(Fact.FOLLOWED)) || moreKeys || givenBack
                ? Optional.of(new Due(situation.now(), tick, Due.Cause.TICK))
                : Optional.empty();
    }

    /** Notes that all which the leader has done so far is taken up. */
    static State upToDate(State follower, Ledger leader) {
        return follower.with(Fact.FOLLOWED, newestOf(leader))
                .with(Fact.FOLLOWED_ROUNDS, leader.state().count(Fact.GOOD_ROUNDS));
    }

    /** Passes over what the leader had done before the follower was deployed. */
    static State fromNowOn(State follower, Situation situation, Instant deployedAt) {
        Ledger leader = situation.leader();
        LockRecord.SchedulePart last = leader == null ? null : leader.record().schedule();
        if (leader == null || last == null) {
            return follower;
        }
        Instant finished = last.finishedAt();
        boolean endedSince = finished != null
                && !finished.isBefore(deployedAt)
                && last.tick().equals(newestOf(leader));
        return endedSince ? follower.with(Fact.FOLLOWED, last.tick().minusMillis(1)) : upToDate(follower, leader);
    }

    private static @Nullable Instant newestOf(Ledger leader) {
        Instant whole = leader.state().get(Fact.SUCCEEDED);
        Instant keys = leader.state().get(Fact.KEYS_SUCCEEDED);
        return whole == null ? keys : Times.later(whole, keys);
    }
}
