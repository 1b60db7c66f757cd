package io.exclusiveschedule.simulation;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordsOf;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.StoreSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;

/** The store of one history. It fails on demand, loses replies, and writes each grant and release into the story. */
final class SimulatedStore extends RecordsOf {

    final InMemoryLockProvider records;
    final SimulatedFence fence;
    boolean down;
    boolean fenceDown;

    double lostReplies;
    boolean operatorIsAsking;
    Instant lastFailure = Instant.EPOCH;

    private final Story story;
    private final Random random;
    private final Set<String> heldUp = new HashSet<>();

    SimulatedStore(InMemoryLockProvider records, Story story, Random random) {
        super(records);
        this.records = records;
        this.fence = new SimulatedFence(story, this);
        this.story = story;
        this.random = random;
    }

    LockRecord record(String name) {
        return records.read(List.of(name)).records().getOrDefault(name, LockRecord.blank(name, name));
    }

    void lose(String name) {
        records.delete(name);
        story.losses.add(new Story.Loss(name, story.now()));
        story.note("lost", name);
    }

    @Override
    public StoreSnapshot read(Collection<String> names) {
        return call(() -> records.read(names));
    }

    @Override
    public boolean replace(LockRecord expected, LockRecord replacement) {
        return call(() -> records.replace(expected, replacement));
    }

    @Override
    public List<Acquisition> claim(List<Claim> claims) {
        return call(() -> {
            List<Acquisition> answers = records.claim(claims);
            for (int i = 0; i < claims.size(); i++) {
                if (answers.get(i) instanceof Acquisition.Granted granted) {
                    Story.Grant grant = new Story.Grant(claims.get(i), granted, operatorIsAsking);
                    story.grants.add(grant);
                    story.note("granted", grant, "to", claims.get(i).request().node(), granted.state());
                }
            }
            return answers;
        });
    }

    @Override
    public List<Renewal> renew(List<LockRequest> leases) {
        return call(() -> {
            List<Renewal> answers = records.renew(leases);
            for (int i = 0; i < leases.size(); i++) {
                if (answers.get(i) != Renewal.LOST) {
                    grantOf(leases.get(i)).lockedUntil = story.now().plus(Options.LEASE);
                }
            }
            return answers;
        });
    }

    @Override
    public List<Boolean> release(List<Release> releases) {
        // What the fence refuses is given back only at the second try, so that other steps come between.
        if (fenceDown
                && releases.get(0).outcome() == Outcome.NOT_STARTED
                && heldUp.add(releases.get(0).request().owner())) {
            lastFailure = story.now();
            throw new LockStoreException("the release did not arrive");
        }
        return call(() -> {
            List<Boolean> answers = records.release(releases);
            for (int i = 0; i < releases.size(); i++) {
                Story.Grant grant = answers.get(i) ? grantOf(releases.get(i).request()) : null;
                if (grant != null && grant.outcome == null) {
                    grant.outcome = releases.get(i).outcome();
                    grant.releasedAt = story.now();
                    story.note("released", grant, grant.outcome, releases.get(i).state());
                }
            }
            return answers;
        });
    }

    private Story.Grant grantOf(LockRequest request) {
        return story.grants.stream()
                .filter(grant -> grant.owner.equals(request.owner()))
                .findFirst()
                .orElseThrow();
    }

    private <T> T call(Supplier<T> step) {
        if (!down) {
            story.time.freeze(Duration.ofNanos(random.nextInt(600_000)));
            T answer = step.get();
            if (operatorIsAsking || random.nextDouble() >= lostReplies) {
                return answer;
            }
            story.note("reply lost");
        }
        lastFailure = story.now();
        throw new LockStoreException("no answer");
    }
}
