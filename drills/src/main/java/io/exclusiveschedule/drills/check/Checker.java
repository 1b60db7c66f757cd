package io.exclusiveschedule.drills.check;

import io.exclusiveschedule.drills.history.History;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Applies every rule to a history. */
public final class Checker {

    private Checker() {}

    /** The violations, and the cases that a stated limit explains, in the order of time. */
    public static List<Finding> check(History history) {
        Conditions conditions = new Conditions(history);
        return Stream.of(
                        new OncePerTickRule(history, conditions).findings(),
                        new OneAtATimeRule(history, conditions).findings(),
                        new StaleCommitRule(history).findings(),
                        new RisingTokenRule(history, conditions).findings(),
                        LostTickRule.findings(history, conditions),
                        new OrdersRule(history, conditions).findings(),
                        new ExactlyOnceRule(history).findings(),
                        new ChunkRule(history).findings(),
                        new FollowerRule(history, conditions).findings(),
                        new ParallelismRule(history, conditions).findings(),
                        new DeletedEntryRule(history).findings(),
                        new PunctualRule(history, conditions).findings(),
                        new CarryOnRule(history, conditions).findings(),
                        new ProgressRule(history, conditions).findings())
                .flatMap(Function.identity())
                .sorted(Comparator.comparingLong(Finding::time))
                .toList();
    }
}
