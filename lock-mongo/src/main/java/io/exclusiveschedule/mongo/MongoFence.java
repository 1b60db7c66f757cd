package io.exclusiveschedule.mongo;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.exclusiveschedule.CompositeFence;
import io.exclusiveschedule.Fence;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.data.mongodb.MongoTransactionManager;
import org.springframework.util.function.SingletonSupplier;

/**
 * Rolls back the MongoDB transactions of a fenced job once a newer holder has started, whichever backend keeps the
 * lock.
 *
 * <p>It covers the transactions that the given managers commit on the job's thread. It does not cover writes outside a
 * transaction, other threads or reactive transactions. It needs a replica set, and creates the collection
 * {@code exclusive_fence} in each manager's database. A refused commit throws {@link FencedOutException}.
 */
public final class MongoFence extends CompositeFence {

    private final SingletonSupplier<List<FenceCollection>> parts;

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
        parts = SingletonSupplier.of(() -> candidates.get().stream()
                .flatMap(candidate -> MongoGuard.managerIn(candidate).stream())
                .collect(groupingBy(MongoTransactionManager::getResourceFactory, LinkedHashMap::new, toList()))
                .values()
                .stream()
                .map(managers -> new FenceCollection(managers, database, timeLimit))
                .toList());
    }

    @Override
    protected List<? extends Fence> parts() {
        return parts.obtain();
    }

    @Override
    public boolean isApplicable() {
        return !parts().isEmpty();
    }

    @Override
    public List<String> checkSetUp() {
        return isApplicable()
                ? super.checkSetUp()
                : List.of("There is no MongoTransactionManager, and Boot makes none: declare one as a bean, or remove"
                        + " fenced = true");
    }
}
