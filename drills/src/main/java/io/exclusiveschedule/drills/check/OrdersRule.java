package io.exclusiveschedule.drills.check;

import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.History;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Lock;
import io.exclusiveschedule.drills.history.Order;
import io.exclusiveschedule.drills.history.Span;
import java.util.stream.Stream;

/** Promise 6: a pause or a stop that was confirmed holds on every node, until the order that ends it. */
record OrdersRule(History history, Conditions conditions) {

    /** How far the store's clock and the history's may differ. */
    private static final long DRIFT = 20;

    Stream<Finding> findings() {
        return Stream.of(Job.values())
                .flatMap(job -> Stream.concat(
                        confirmed(Order.Action.PAUSE, job).flatMap(this::grantsAgainst),
                        confirmed(Order.Action.STOP, job).flatMap(this::attemptsAgainst)));
    }

    private Stream<Order> confirmed(Order.Action action, Job job) {
        return history.orders(action, job).stream().filter(Order::confirmed);
    }

    /** Nothing is granted in a pause, and a tick that fell in it is not made up for, except under {@code everyTick}. */
    private Stream<Finding> grantsAgainst(Order pause) {
        Job job = pause.job();
        Span paused = new Span(pause.span().to() + DRIFT, next(Order.Action.RESUME, pause) - DRIFT);
        boolean skipsTicks = job != Job.BILLING && !history.isMixed(job);
        Stream<Event> begun = history.events(Kind.START).filter(start -> start.concerns(job));
        return Stream.concat(begun, history.sightings(new Lock(job, "")).stream())
                .filter(grant -> paused.contains(grantedAt(grant))
                        || (skipsTicks && paused.contains(grant.tick()) && isFirstAfter(paused, grant)))
                .filter(grant -> conditions
                        .wipeDuring(new Span(paused.from(), grant.time()))
                        .isEmpty())
                .limit(1)
                .map(grant -> new Finding(Verdict.ORDER_IGNORED, grant.time(), pause + " then " + grant));
    }

    /** A node whose clock is ahead may have started the tick before the pause, and then it keeps its attempts. */
    private boolean isFirstAfter(Span paused, Event grant) {
        return history.sightings(Lock.parse(grant.subject())).stream()
                .noneMatch(other -> other.tick() == grant.tick() && grantedAt(other) <= paused.to());
    }

    private Stream<Finding> attemptsAgainst(Order stop) {
        Lock lock = new Lock(stop.job(), "");
        long retried = next(Order.Action.RETRY, stop);
        return history.runs(lock).stream()
                .filter(run -> run.start() < stop.span().from()
                        && run.stop() > stop.span().to())
                .filter(run -> history.sightings(lock).stream()
                        .noneMatch(other -> other.token() > run.token()
                                && grantedAt(other) <= stop.span().to() + DRIFT))
                .flatMap(stopped -> history.runs(lock).stream()
                        .filter(run ->
                                run.tick() == stopped.tick() && run.token() > stopped.token() && run.start() < retried))
                .map(run -> new Finding(Verdict.ORDER_IGNORED, run.start(), stop + " then " + run));
    }

    private long next(Order.Action action, Order after) {
        return history.orders(action, after.job()).stream()
                .map(order -> order.span().from())
                .filter(time -> time >= after.span().to())
                .reduce(history.span().to(), Math::min);
    }

    /** A token is the store's time in microseconds, so it dates a grant however late its node got to the job. */
    private static long grantedAt(Event grant) {
        return grant.token() / 1_000;
    }
}
