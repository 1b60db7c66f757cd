package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.internal.record.Due;
import io.exclusiveschedule.internal.record.Ending;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Orders;
import io.exclusiveschedule.internal.record.Records;
import io.exclusiveschedule.internal.record.State;
import io.exclusiveschedule.internal.record.Step;
import io.exclusiveschedule.internal.record.Timetable;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/** A node without a runner. It writes to the store what a test tells it to, and dies whenever it is left alone. */
final class BareNode {

    private final LockProvider store;
    private final Records records;

    BareNode(LockProvider store) {
        this.store = store;
        this.records = new Records(store);
    }

    /** Takes the lock directly, or for the next attempt at the firing's tick. Nothing renews it. */
    LockRequest take(LockSpec spec, Firing firing) {
        LockRequest request = LockRequest.of(spec, UUID.randomUUID().toString(), "doomed");
        Claim claim = Claim.direct(request);
        if (firing.kind() != Firing.Kind.DIRECT) {
            Ledger ledger = ledger(spec);
            Instant tick = firing.kind() == Firing.Kind.CRON ? Instant.ofEpochMilli(firing.millis()) : now();
            State facts = Step.Start.of(spec, ledger, tick, Due.Cause.TICK, now())
                    .ledger()
                    .state();
            claim = Claim.of(request, ledger.stored(), tick, facts.count(Fact.ATTEMPT), facts.text());
        }
        assertThat(store.claim(List.of(claim))).singleElement().isInstanceOf(Acquisition.Granted.class);
        return request;
    }

    void release(LockRequest request, Outcome outcome) {
        Ledger held = ledger(request.spec());
        Ending ending = Ending.of(request.spec(), held, Timetable.NONE, outcome, now());
        store.release(List.of(ending.releaseOf(held, ending.applyTo(held.state()))));
    }

    void pause(String name, String job) {
        records.apply(name, job, (ledger, now) -> Orders.pause(ledger, now, null));
    }

    void resume(String name) {
        records.apply(name, name, (ledger, now) -> Orders.resume(ledger, now, Timetable.NONE));
    }

    void stop(String name) {
        records.apply(name, name, Orders::stop);
    }

    /** How the latest attempt at the job's latest tick ended. */
    Outcome outcomeOfTick(String name) {
        return ledger(LockSpec.named(name)).outcome(now());
    }

    private Ledger ledger(LockSpec spec) {
        return Ledger.in(records.read(List.of(spec.name())), spec.name(), spec.job());
    }

    private Instant now() {
        return store.read(List.of()).time();
    }
}
