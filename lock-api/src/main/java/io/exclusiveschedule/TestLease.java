package io.exclusiveschedule;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A lease with no store behind it, for unit tests of a job's body. It locks nothing. */
public final class TestLease implements Lease, AutoCloseable {

    private final String name;
    private final Lease.Scope scope;
    private final Instant installedAt = Instant.now();
    private volatile long token = 1;
    private volatile @Nullable Window window;
    private volatile long done;
    private volatile long total;
    private volatile @Nullable Instant tick;
    private volatile @Nullable String key;
    private volatile @Nullable String checkpoint;
    private volatile int attempt = 1;
    private volatile boolean held = true;
    private volatile boolean stopRequested;

    private TestLease(String name) {
        this.name = name;
        this.scope = Lease.Scope.open(this);
    }

    /** Makes a held lease with token 1 and no tick the {@linkplain Lease#current() current} one until it is closed. */
    public static TestLease install(String name) {
        return new TestLease(name);
    }

    /** Sets {@link #token()}. */
    public TestLease token(long token) {
        this.token = token;
        return this;
    }

    @Override
    public long token() {
        return token;
    }

    /** Sets {@link #tick()}. */
    public TestLease tick(Instant tick) {
        this.tick = tick;
        return this;
    }

    @Override
    public Optional<Instant> tick() {
        return Optional.ofNullable(tick);
    }

    /** Sets {@link #attempt()}. */
    public TestLease attempt(int attempt) {
        this.attempt = attempt;
        return this;
    }

    @Override
    public int attempt() {
        return attempt;
    }

    /** Sets {@link #key()}. */
    public TestLease key(String key) {
        this.key = key;
        return this;
    }

    @Override
    public Optional<String> key() {
        return Optional.ofNullable(key);
    }

    /** Sets {@link #window()}, which otherwise has no start, and ends at the tick or else now. */
    public TestLease window(@Nullable Instant start, Instant end) {
        this.window = Window.of(start, end);
        return this;
    }

    @Override
    public Window window() {
        Window given = window;
        return given != null ? given : Window.of(null, tick().orElse(installedAt));
    }

    @Override
    public void progress(long done, long total) {
        this.done = done;
        this.total = total;
    }

    /** What the job last reported as done; 0 if it has reported nothing. */
    public long progressDone() {
        return done;
    }

    /** What the job last reported as its total; 0 if it has reported nothing. */
    public long progressTotal() {
        return total;
    }

    /** Sets {@link #lastCheckpoint()}, as an earlier attempt would have. */
    public TestLease lastCheckpoint(String position) {
        checkpoint(position);
        return this;
    }

    /** The one that was set, until the job writes another. */
    @Override
    public Optional<String> lastCheckpoint() {
        return Optional.ofNullable(checkpoint);
    }

    /** Needs no transaction, but refuses the same texts as a real lease. */
    @Override
    public void checkpoint(String position) {
        checkpoint = Checkpoints.checked(name, position);
    }

    /** Makes {@link #isHeld()} false and {@link #shouldStop()} true. No thread is interrupted. */
    public void lose() {
        held = false;
    }

    /** Makes {@link #shouldStop()} true while the lease is still held. */
    public void requestStop() {
        stopRequested = true;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public boolean isHeld() {
        return held;
    }

    @Override
    public boolean shouldStop() {
        return stopRequested || !held;
    }

    /** Uninstalls the lease. Call it on the thread that installed it. */
    @Override
    public void close() {
        held = false;
        scope.close();
    }
}
