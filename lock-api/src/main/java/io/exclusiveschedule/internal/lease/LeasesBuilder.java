package io.exclusiveschedule.internal.lease;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Fence;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.RunListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes {@link Leases}. {@link ExclusiveRunner#builder} finds it as a service. */
public final class LeasesBuilder extends ExclusiveRunner.Builder {

    private static final Duration LONGEST = Duration.ofDays(365);

    private final List<RunListener> listeners = new ArrayList<>();
    private @Nullable LockProvider provider;
    private @Nullable Fence fence;
    private boolean interruptOnLoss = true;
    private Duration maxClockSkew = Duration.ofHours(1);
    private Duration shutdownTimeout = Duration.ofSeconds(20);

    @Override
    public LeasesBuilder provider(LockProvider provider) {
        this.provider = provider;
        return this;
    }

    @Override
    public LeasesBuilder listener(RunListener listener) {
        listeners.add(listener);
        return this;
    }

    @Override
    public LeasesBuilder fence(Fence fence) {
        this.fence = fence;
        return this;
    }

    @Override
    public LeasesBuilder interruptOnLoss(boolean interruptOnLoss) {
        this.interruptOnLoss = interruptOnLoss;
        return this;
    }

    @Override
    public LeasesBuilder maxClockSkew(Duration maxClockSkew) {
        this.maxClockSkew = checked("maxClockSkew", maxClockSkew);
        return this;
    }

    @Override
    public LeasesBuilder shutdownTimeout(Duration shutdownTimeout) {
        this.shutdownTimeout = checked("shutdownTimeout", shutdownTimeout);
        return this;
    }

    @Override
    public Leases build() {
        return build(new SystemWorkers());
    }

    /** On a clock and threads that a test turns by hand. */
    public Leases build(Workers workers) {
        LockProvider store = requireNonNull(provider, "The provider is null: give a LockProvider");
        List<RunListener> all = new ArrayList<>(listeners);
        all.add(new RunLog(store));
        return new Leases(
                store, workers, all, new Leases.Settings(fence, interruptOnLoss, maxClockSkew, shutdownTimeout));
    }

    private static Duration checked(String setting, Duration value) {
        if (value.isNegative() || value.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException(setting + " of " + value + " is out of range: use 0 to 365d");
        }
        return value;
    }
}
