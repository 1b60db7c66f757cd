package io.exclusiveschedule.internal.schedule;

import io.exclusiveschedule.Claim;
import io.exclusiveschedule.ClockSkewException;
import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.record.RecordRules;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends one job's claims to the store, and makes a run of a grant: for the schedule, an operator, or an outage's trial. */
final class Claims {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveRunner.class);
    private static final int MOST_CLAIMS_IN_A_ROW = 3;

    private final Dispatcher dispatcher;
    private final ClusterScheduler cluster;
    private final Leases leases;
    private final Agenda agenda;
    private final JobHost host;
    private final String job;
    private final Parked parked = new Parked();

    Claims(Dispatcher dispatcher, ClusterScheduler cluster, Agenda agenda, JobHost host) {
        this.dispatcher = dispatcher;
        this.cluster = cluster;
        this.leases = cluster.leases();
        this.agenda = agenda;
        this.host = host;
        this.job = dispatcher.spec().job();
    }

    Attempt planned() {
        return new Planned();
    }

    OutageGate.Waiter atGate() {
        return parked;
    }

    Attempt byHand(Function<Situation, Step> choice) {
        return unused -> {
            try {
                return claimByHand(choice);
            } catch (RuntimeException failure) {
                leases.reportFailure(job, job, failure);
                return Attempt.Admitted.not(SkipReason.STORE_FAILURE);
            }
        };
    }

    /** Checks the condition where no call to the job's method will. */
    boolean isTakingPart(Attempt attempt) {
        boolean holds = false;
        try {
            holds = host.conditionHolds();
        } finally {
            if (!holds) {
                attempt.decline();
            }
        }
        if (!holds) {
            leases.report(new RunEvent.Skipped(job, job, SkipReason.CONDITION));
        }
        return holds;
    }

    private Attempt.Admitted claimByHand(Function<Situation, Step> choice) {
        StoreSnapshot snapshot = leases.admin().orElseThrow().read(List.of(job));
        SkipReason reason = SkipReason.HELD;
        for (int i = 0; i < MOST_CLAIMS_IN_A_ROW; i++) {
            LockRecord record = snapshot.records().getOrDefault(job, RecordRules.blank(job, job));
            Situation situation = Situation.of(record, snapshot.time());
            Step step =
                    leases.isShuttingDown() ? new Step.Wait(SkipReason.SHUTTING_DOWN, null) : choice.apply(situation);
            if (step instanceof Step.Wait wait) {
                reason = wait.reason();
                break;
            }
            Agenda.Go go = new Agenda.Go((Step.Start) step, situation, 0);
            Sent sent = send(go);
            if (sent.grant != null) {
                dispatcher.attemptedByHandAt(snapshot.time());
                return begin(go, sent.grant);
            }
            snapshot = sent.answer;
        }
        leases.report(new RunEvent.Skipped(job, job, reason));
        dispatcher.advance(false, false);
        return Attempt.Admitted.not(reason);
    }

    // An Error must not leave the agenda waiting for an answer for ever.
    private Sent send(Agenda.Go go) {
        try {
            return claim(go);
        } catch (Error fatal) {
            agenda.rest();
            throw fatal;
        }
    }

    private Sent claim(Agenda.Go go) {
        Step.Start start = go.start();
        Instant now = go.situation().now();
        LockRequest request = requestFor(go);
        if (start.firing().isFromNodeClock()
                && Duration.between(now, start.tick()).compareTo(request.maxClockSkew()) > 0) {
            throw new ClockSkewException(request, now.truncatedTo(ChronoUnit.MILLIS));
        }
        Claim claim =
                Claim.of(request, start.tick(), start.attempt(), go.situation().record());
        Leases.Claimed claimed = leases.claim(List.of(claim), cluster.claimCall());
        agenda.claimed(dispatcher.plan(), claim, claimed.snapshot());
        Leases.Grant grant = claimed.grants().get(job);
        if (grant == null) {
            dispatcher.seen(claimed.snapshot());
        } else {
            cluster.seen(claimed.snapshot(), dispatcher.spec());
        }
        return new Sent(claim, claimed.snapshot(), grant);
    }

    private LockRequest requestFor(Agenda.Go go) {
        LockRequest plain = leases.request(dispatcher.spec(), go.start().firing());
        LockRequest request = dispatcher.isKeyed() ? RecordRules.asRound(plain) : plain;
        return Planner.ticksWaitAfter(dispatcher.plan(), go.situation(), go.start())
                .map(time -> RecordRules.withTicksWaitingAfter(request, time))
                .orElse(request);
    }

    private Attempt.Admitted begin(Agenda.Go go, Leases.Grant grant) {
        Attempt.Admitted admitted = Attempt.Admitted.of(grant.begin());
        if (admitted.run() == null) {
            agenda.dropFirings(go.firings());
            rest();
            return admitted;
        }
        agenda.began(go, admitted.run().lease());
        Step.Start start = go.start();
        if (start.cause() != Step.Cause.TICK) {
            log.info(
                    "\"{}\" is running its {} tick {}, attempt {}",
                    job,
                    switch (start.cause()) {
                        case RETRY -> "failed";
                        case RERUN -> "abandoned";
                        default -> "missed";
                    },
                    start.tick(),
                    start.attempt());
        }
        // A firing may have come while the claim was on its way.
        dispatcher.advance(false, false);
        return admitted;
    }

    private void failed(long firings, RuntimeException failure) {
        agenda.dropFirings(firings);
        leases.reportFailure(job, job, failure);
        rest();
    }

    private void rest() {
        agenda.rest();
        dispatcher.advance(false, false);
    }

    private record Sent(Claim claim, StoreSnapshot answer, Leases.@Nullable Grant grant) {}

    /** Whatever is due when it arrives. */
    private final class Planned implements Attempt {

        @Override
        public Admitted start(LockSpec unused) {
            for (int i = 0; i < MOST_CLAIMS_IN_A_ROW && dispatcher.isActive(); i++) {
                Agenda.Move move = agenda.decideToClaim(dispatcher.plan(), i > 0);
                if (!(move instanceof Agenda.Go go)) {
                    dispatcher.waitFor(move);
                    return Admitted.not(SkipReason.TICK_SERVED);
                }
                Leases.Grant grant;
                try {
                    grant = send(go).grant;
                } catch (RuntimeException failure) {
                    failed(go.firings(), failure);
                    return Admitted.not(SkipReason.STORE_FAILURE);
                }
                if (grant != null) {
                    return begin(go, grant);
                }
            }
            dispatcher.advance(false, true);
            return Admitted.not(SkipReason.HELD);
        }

        @Override
        public void decline() {
            agenda.standBy();
        }
    }

    /** This job at the gate, while the store is known to fail. */
    private final class Parked implements OutageGate.Waiter {

        private volatile long firings;

        @Override
        public String job() {
            return job;
        }

        @Override
        public void takeFiring() {
            firings = agenda.mark().firings();
        }

        @Override
        public boolean tryStore() {
            if (!dispatcher.isActive()
                    || !isTakingPart(new Planned())
                    || !(agenda.decideToClaim(dispatcher.plan(), false) instanceof Agenda.Go go)) {
                return false;
            }
            Sent sent = send(go);
            if (sent.grant != null) {
                sent.grant.tryOut();
                agenda.gaveBack(sent.claim);
            }
            return true;
        }

        @Override
        public void proceed() {
            dispatcher.advance(false, false);
        }

        @Override
        public void giveUp(RuntimeException failure) {
            failed(firings, failure);
        }
    }
}
