package io.exclusiveschedule.mongo;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.Receipt;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.context.annotation.Scope;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.MongoTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.function.SingletonSupplier;

/**
 * Rolls back the MongoDB transactions of a fenced job once a newer holder has started, whichever backend keeps the
 * lock.
 *
 * <p>It covers the transactions that the given managers commit on the job's thread. It does not cover writes outside a
 * transaction, other threads or reactive transactions. It needs a replica set, and creates the collection
 * {@code exclusive_fence} in each manager's database. A refused commit throws {@link FencedOutException}.
 */
public final class MongoFence implements Fence {

    private final SingletonSupplier<Map<MongoTransactionManager, MongoGuard>> guards;

    /** A fence whose own commands may take 5 seconds. It does not touch the server yet. */
    public MongoFence(MongoTransactionManager manager, MongoTransactionManager... others) {
        this(Database.DEFAULT_TIME_LIMIT, manager, others);
    }

    /** A fence whose own commands may take this long: 100 ms to 1 hour. */
    public MongoFence(Duration timeLimit, MongoTransactionManager manager, MongoTransactionManager... others) {
        this(
                () -> Stream.concat(Stream.of(manager), Stream.of(others)).toList(),
                "",
                Database.checkedTimeLimit("timeLimit", timeLimit));
    }

    /**
     * @param candidates transaction managers of any kind, asked for once a job is fenced
     * @param database empty for each manager's own
     */
    MongoFence(Supplier<Collection<?>> candidates, String database, Duration timeLimit) {
        guards = SingletonSupplier.of(() -> {
            Map<MongoDatabaseFactory, MongoGuard> byFactory = new LinkedHashMap<>();
            Map<MongoTransactionManager, MongoGuard> byManager = new LinkedHashMap<>();
            for (Object candidate : candidates.get()) {
                if (unwrapped(candidate) instanceof MongoTransactionManager manager) {
                    byManager.put(
                            manager,
                            byFactory.computeIfAbsent(
                                    manager.getResourceFactory(), factory -> guardOf(factory, database, timeLimit)));
                }
            }
            return byManager;
        });
    }

    private static MongoGuard guardOf(MongoDatabaseFactory factory, String database, Duration timeLimit) {
        return new MongoGuard(
                factory,
                new FenceCollection(new Database(
                        database.isEmpty() ? factory.getMongoDatabase() : factory.getMongoDatabase(database),
                        timeLimit)));
    }

    // The listener methods are final, so on a proxy they would not reach the manager.
    private static Object unwrapped(Object manager) {
        Object target = AopProxyUtils.getSingletonTarget(manager);
        return target == null ? manager : unwrapped(target);
    }

    @Override
    public boolean isApplicable() {
        return !guards.obtain().isEmpty();
    }

    @Override
    public List<String> checkSetUp() {
        if (!isApplicable()) {
            return List.of("There is no MongoTransactionManager, and Boot makes none: declare one as a bean, or remove"
                    + " fenced = true");
        }
        return distinctGuards()
                .flatMap(guard -> guard.fence().checkSetUp().stream())
                .distinct()
                .toList();
    }

    @Override
    public boolean covers(Object transactionManager) {
        return unwrapped(transactionManager) instanceof MongoTransactionManager manager
                && guards.obtain().containsKey(manager);
    }

    @Override
    public void checkCaller(String name) {
        if (TransactionSynchronizationManager.isActualTransactionActive()) {
            throw new IllegalStateException(
                    "The fenced job \"" + name + "\" was called inside a transaction. That would"
                            + " commit unchecked after the release, so call the job outside, and begin transactions within it");
        }
    }

    @Override
    public Optional<Receipt> raise(String name, long token) {
        Optional<Receipt> all = Optional.of(Receipt.NONE);
        for (MongoGuard guard : distinctGuards().toList()) {
            all = all.flatMap(others -> guard.fence().raise(name, token).map(others::and));
        }
        return all;
    }

    @Override
    public Scope guard(String name, long token, Runnable superseded) {
        // Before every run, in case something has replaced a manager's listeners since.
        guards.obtain().forEach((manager, guard) -> guard.listenTo(manager));
        return Scope.all(distinctGuards()
                .map(guard -> guard.guard(name, token, superseded))
                .toList());
    }

    @Override
    public Optional<String> readCheckpoint(Slot slot) {
        return distinctGuards()
                .flatMap(guard -> guard.fence().readCheckpoint(slot).stream())
                .findFirst();
    }

    @Override
    public void sweep(long belowToken, Function<String, List<String>> unwanted) {
        distinctGuards().forEach(guard -> guard.fence().sweep(belowToken, unwanted));
    }

    private Stream<MongoGuard> distinctGuards() {
        return guards.obtain().values().stream().distinct();
    }
}
