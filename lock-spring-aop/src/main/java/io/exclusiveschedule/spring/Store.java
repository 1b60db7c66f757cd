package io.exclusiveschedule.spring;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.LockAdmin;
import io.exclusiveschedule.LockProvider;
import java.util.Optional;

/** One provider, with the runner that all of its jobs on this node share. */
record Store(LockProvider provider, ExclusiveRunner runner) {

    Optional<LockAdmin> admin() {
        return provider instanceof LockAdmin admin ? Optional.of(admin) : Optional.empty();
    }
}
