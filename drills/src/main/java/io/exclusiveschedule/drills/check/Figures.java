package io.exclusiveschedule.drills.check;

import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.Fault;
import io.exclusiveschedule.drills.history.History;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Run;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Measurements that show what a drill exercised. Lists of milliseconds are sorted. */
public final class Figures {

    private final History history;

    /** Of that history. */
    public Figures(History history) {
        this.history = history;
    }

    /**
     * For each unfenced holder that was interrupted while cut off from its store, the time until another node started
     * the job. A negative time is an overlap.
     */
    public List<Long> leadsOfCutOffHolders() {
        return timesToSuccessor(
                run -> !run.job().isFenced()
                        && run.ending() == Run.Ending.INTERRUPTED
                        && (struck(run, Fault.SILENT_LINK) || struck(run, Fault.LOST_REPLIES)),
                false);
    }

    /** For each tick whose holder was killed and that ran again, the time from the kill to the rerun. */
    public List<Long> rerunDelaysAfterKill() {
        return timesToSuccessor(
                run -> run.job().isRerun() && run.ending() == Run.Ending.CUT_OFF && struck(run, Fault.KILL), true);
    }

    /** Invoices that only their receipt kept from being written again. */
    public long invoicesLeftToReceipts() {
        Set<Long> billed = history.events(Kind.BILLED).map(Event::token).collect(Collectors.toSet());
        return count(
                run -> run.job() == Job.BILLING && billed.contains(run.token()) && run.ending() != Run.Ending.RELEASED);
    }

    /** The runs of a kind. */
    public long count(Predicate<Run> kind) {
        return history.runs().stream().filter(kind).count();
    }

    /** Ticks that fell while the store was down, and whose first attempt came later. */
    public long ticksCaughtUp() {
        return history.runs().stream()
                .filter(run -> run.job().isCron() && run.attempt() == 1 && run.start() - run.tick() > Job.LEASE)
                .filter(run -> Stream.of(Fault.RESTART, Fault.LONG_OUTAGE)
                        .flatMap(fault -> history.outages(Event.STORE, fault).stream())
                        .anyMatch(down -> down.contains(run.tick())))
                .map(run -> List.of(run.job(), run.tick()))
                .distinct()
                .count();
    }

    private boolean struck(Run run, Fault fault) {
        return history.outages(run.node(), fault).stream().anyMatch(run.span()::touches);
    }

    private List<Long> timesToSuccessor(Predicate<Run> chosen, boolean sameTick) {
        return history.runs().stream()
                .filter(chosen)
                .flatMap(run -> successor(run)
                        .filter(next -> !sameTick || next.tick() == run.tick())
                        .map(next -> next.start() - run.stop()))
                .sorted()
                .toList();
    }

    private Stream<Run> successor(Run run) {
        return history.runs(run.lock()).stream()
                .filter(next -> next.token() > run.token())
                .limit(1)
                .filter(next -> !next.node().equals(run.node()));
    }
}
