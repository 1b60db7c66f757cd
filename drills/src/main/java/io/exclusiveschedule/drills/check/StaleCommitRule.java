package io.exclusiveschedule.drills.check;

import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.History;
import java.util.List;
import java.util.stream.Stream;

/**
 * Promise 5: once a holder has started, no older one commits. So the rows with lower tokens that it counted then are
 * all there will ever be. The database itself gives the order, and no limit excuses a breach.
 */
record StaleCommitRule(History history) {

    Stream<Finding> findings() {
        List<Event> ledger = history.events(Kind.LEDGER_FINAL).toList();
        return history.events(Kind.LEDGER_SEEN).flatMap(seen -> {
            long inTheEnd = ledger.stream()
                    .filter(rows -> rows.token() < seen.token())
                    .mapToLong(Event::value)
                    .sum();
            String evidence = (inTheEnd - seen.value()) + " older rows came after " + seen.node()
                    + " had started with token " + seen.token();
            return inTheEnd > seen.value()
                    ? Stream.of(new Finding(Verdict.STALE_COMMIT, seen.time(), evidence))
                    : Stream.empty();
        });
    }
}
