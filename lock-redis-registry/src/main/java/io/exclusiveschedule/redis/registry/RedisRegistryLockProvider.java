package io.exclusiveschedule.redis.registry;

import io.exclusiveschedule.LibraryLockProvider;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.redis.RedisLockProvider;
import io.exclusiveschedule.redis.RedisLockSettings;
import io.exclusiveschedule.redis.internal.SpringDataClient;
import io.exclusiveschedule.redis.internal.TimeLimitedFactory;
import io.exclusiveschedule.redis.support.Deadline;
import io.exclusiveschedule.redis.support.RedisRecordStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/**
 * Holds a lock of Spring Integration's {@code RedisLockRegistry} beside the record. A job and code that holds
 * {@code registry.obtain(name)} on a registry with the same key exclude each other, in this process or another.
 *
 * <p>It has the limits of {@link RedisLockProvider}. The registry's locks are renewed one round trip each.
 */
public final class RedisRegistryLockProvider extends LibraryLockProvider implements AutoCloseable {

    private static final int LANES = 4;

    private static final List<String> COMMANDS = List.of("GET", "SET syntax error", "PEXPIRE 1", "UNLINK");

    private final SpringDataClient client;
    private final RedisRecordStore records;
    private final String registryKey;
    private final Duration timeLimit;
    private final List<Lane> lanes;

    /** With {@link RedisLockSettings#defaults()}. Does not connect yet. */
    public RedisRegistryLockProvider(RedisConnectionFactory connectionFactory, String registryKey) {
        this(connectionFactory, registryKey, RedisLockSettings.defaults());
    }

    /** Takes the key exactly as the application's own registry has it. Does not connect yet. */
    public RedisRegistryLockProvider(
            RedisConnectionFactory connectionFactory, String registryKey, RedisLockSettings settings) {
        this(new SpringDataClient(connectionFactory, settings.timeLimit()), registryKey, settings);
    }

    private RedisRegistryLockProvider(SpringDataClient client, String registryKey, RedisLockSettings settings) {
        this(client, new RedisRecordStore(client, settings), registryKey, settings);
    }

    private RedisRegistryLockProvider(
            SpringDataClient client, RedisRecordStore records, String registryKey, RedisLockSettings settings) {
        super(records);
        if (registryKey.isBlank()) {
            throw new IllegalArgumentException("exclusive-schedule.redis.registry-key of \"" + registryKey
                    + "\" is blank: use the key of the application's RedisLockRegistry, or a name such as \"locks\"");
        }
        this.records = records;
        this.registryKey = registryKey;
        this.timeLimit = settings.timeLimit();
        this.client = client;
        RedisConnectionFactory factory = new TimeLimitedFactory(client, timeLimit);
        this.lanes = Stream.generate(() -> new Lane(factory, registryKey))
                .limit(LANES)
                .toList();
    }

    @Override
    public List<String> checkSetUp() {
        return records.checkSetUp(COMMANDS);
    }

    @Override
    public List<String> checkLock(String name) {
        return records.nextCheck().andLiveKey(registryKey + ':' + name).problems();
    }

    @Override
    protected boolean tryLock(Term term) {
        return new Deadline(timeLimit).await(lane(term.request().name()).tryLock(term));
    }

    @Override
    protected List<Renewal> extend(List<Term> terms) {
        Deadline deadline = new Deadline(timeLimit);
        Map<Term, Renewal> answers = new ConcurrentHashMap<>();
        List<Future<?>> shares = new ArrayList<>();
        terms.stream()
                .collect(Collectors.groupingBy(term -> lane(term.request().name())))
                .forEach((lane, share) -> shares.add(lane.extend(share, answers, deadline)));
        LockStoreException failure = null;
        for (Future<?> share : shares) {
            try {
                deadline.await(share);
            } catch (LockStoreException e) {
                failure = e;
            }
        }
        if (failure != null && answers.isEmpty()) {
            throw failure;
        }
        return terms.stream()
                .map(term -> answers.getOrDefault(term, Renewal.UNKNOWN))
                .toList();
    }

    @Override
    protected void unlock(LockRequest lease, Outcome outcome) {
        new Deadline(timeLimit).await(lane(lease.name()).unlock(lease));
    }

    @Override
    protected void forceUnlock(String name) {
        new Deadline(timeLimit).await(lane(name).forceUnlock(name));
    }

    /** Ends this provider's threads. Locks that are still held lapse, and the connection factory stays open. */
    @Override
    public void close() {
        lanes.forEach(Lane::close);
        client.close();
    }

    @Override
    public String toString() {
        return "RedisLockRegistry \"" + registryKey + "\" on " + records;
    }

    private Lane lane(String name) {
        return lanes.get(Math.floorMod(name.hashCode(), LANES));
    }
}
