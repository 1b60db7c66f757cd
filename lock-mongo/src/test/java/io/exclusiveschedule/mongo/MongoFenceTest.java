package io.exclusiveschedule.mongo;

import static io.exclusiveschedule.mongo.Shared.PATIENT;
import static io.exclusiveschedule.mongo.Shared.acquire;
import static io.exclusiveschedule.mongo.Shared.newName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.ReadConcern;
import com.mongodb.TransactionOptions;
import com.mongodb.client.model.Filters;
import io.exclusiveschedule.Fence;
import io.exclusiveschedule.LockStoreException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.MongoTransactionManager;
import org.springframework.data.mongodb.core.MongoTemplate;
import org.springframework.data.mongodb.core.SimpleMongoClientDatabaseFactory;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionTemplate;

class MongoFenceTest {

    private final String name = newName();
    private final MongoDatabaseFactory factory = new SimpleMongoClientDatabaseFactory(Shared.CLIENT, "shared");
    private final MongoTemplate mongo = new MongoTemplate(factory);
    private final MongoTransactionManager manager = new MongoTransactionManager(factory);
    private final TransactionTemplate transaction = new TransactionTemplate(manager);
    private final MongoFence fence = new MongoFence(PATIENT, manager);
    private final AtomicInteger superseded = new AtomicInteger();

    MongoFenceTest() {
        transaction.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
        mongo.insert(new Document(), "charges");
    }

    @Test
    void onlyAnEqualOrHigherTokenRaisesTheFence() {
        assertThat(fence.checkSetUp()).isEmpty();
        assertThat(List.of(fence.raise(name, 5), fence.raise(name, 5), fence.raise(name, 4), fence.raise(name, 6)))
                .map(java.util.Optional::isPresent)
                .containsExactly(true, true, false, true);
    }

    @Test
    void theHolderCommitsAgainAndAgainEvenIfItsRaiseIsRepeated() {
        try (Fence.Scope scope = holding(1)) {
            inTransaction(this::charge);
            inTransaction(() -> {
                charge();
                fence.raise(name, 1);
            });
        }

        assertThat(charges()).isEqualTo(2);
        assertThat(superseded).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"before it begins", "while it is open", "on a snapshot", "read-only"})
    void aStaleHolderIsRolledBack(String when) {
        transaction.setReadOnly(when.equals("read-only"));
        if (when.equals("on a snapshot")) {
            manager.setOptions(TransactionOptions.builder()
                    .readConcern(ReadConcern.SNAPSHOT)
                    .build());
        }
        try (Fence.Scope scope = holding(1)) {
            if (when.equals("before it begins")) {
                fence.raise(name, 2);
            }

            assertThatThrownBy(() -> inTransaction(() -> {
                        charge();
                        fence.raise(name, 2);
                    }))
                    .isInstanceOf(FencedOutException.class)
                    .hasMessageContainingAll(name, "token 1", "token 2");
        }

        assertThat(charges()).isZero();
        assertThat(superseded).hasValue(1);
    }

    @Test
    void innerTransactionsDoNotConflictWithThoseAroundThem() {
        try (Fence.Scope scope = holding(1)) {
            chargeNested(MongoGuard.DEPTHS, () -> {});
            chargeNested(2, () -> chargeNested(1, () -> {}));
        }

        assertThat(charges()).isEqualTo(MongoGuard.DEPTHS + 3);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, MongoGuard.DEPTHS + 1})
    void innerTransactionsAreFencedAtAnyDepth(int depth) {
        try (Fence.Scope scope = holding(1)) {
            assertThatThrownBy(() -> chargeNested(depth, () -> fence.raise(name, 2)))
                    .isInstanceOf(FencedOutException.class);
        }

        assertThat(charges()).isZero();
    }

    @Test
    void aNewerHolderCannotStartBetweenTheCheckAndTheCommit() {
        MongoFence newer = new MongoFence(Duration.ofMillis(300), new MongoTransactionManager(factory));
        AtomicInteger heldBack = new AtomicInteger();
        try (Fence.Scope scope = holding(1)) {
            manager.addListener(new TransactionExecutionListener() {
                @Override
                public void beforeCommit(TransactionExecution checked) {
                    assertThatThrownBy(() -> newer.raise(name, 2)).isInstanceOf(LockStoreException.class);
                    heldBack.incrementAndGet();
                }
            });

            inTransaction(this::charge);
        }

        assertThat(heldBack).hasValue(1);
        assertThat(charges()).isOne();
    }

    @Test
    void anOuterScopeAppliesWithinAndAfterAnInnerOneButNotOnceItIsClosed() {
        try (Fence.Scope outer = holding(1)) {
            holding(1).close();
            fence.raise(name, 2);
            fence.raise(name + "-inner", 1);
            try (Fence.Scope inner = fence.guard(name + "-inner", 1, () -> {})) {
                assertThatThrownBy(() -> inTransaction(this::charge)).isInstanceOf(FencedOutException.class);
            }
            assertThatThrownBy(() -> inTransaction(this::charge)).isInstanceOf(FencedOutException.class);
        }
        inTransaction(this::charge);

        assertThat(charges()).isOne();
    }

    @Test
    void aFenceThatWasDeletedDuringTheRunRefusesTheCommit() {
        try (Fence.Scope scope = holding(1)) {
            Shared.DATABASE.getCollection("exclusive_fence").deleteOne(Bsons.withId("0:" + name));

            assertThatThrownBy(() -> inTransaction(this::charge)).hasMessageContaining("was deleted");
        }

        assertThat(charges()).isZero();
        assertThat(superseded).hasValue(0);
    }

    @Test
    void aCallFromInsideATransactionIsRefused() {
        assertThatThrownBy(() -> inTransaction(() -> fence.checkCaller(name)))
                .hasMessageContaining("inside a transaction");
    }

    @Test
    void theLockNeverJoinsTheCallersTransaction() {
        Applications.on(Shared.SERVER.uri(), "shared")
                .withBean(MongoDatabaseFactory.class, () -> factory)
                .run(context -> {
                    MongoLockProvider provider = context.getBean(MongoLockProvider.class);

                    transaction.executeWithoutResult(status -> {
                        charge();
                        acquire(provider, Shared.request(name));
                        status.setRollbackOnly();
                    });

                    assertThat(charges()).isZero();
                    assertThat(provider.read(List.of(name)).records()).containsKey(name);
                });
    }

    private Fence.Scope holding(long token) {
        assertThat(fence.raise(name, token)).isPresent();
        return fence.guard(name, token, superseded::incrementAndGet);
    }

    private void chargeNested(int depth, Runnable innermost) {
        inTransaction(() -> {
            charge();
            if (depth == 1) {
                innermost.run();
            } else {
                chargeNested(depth - 1, innermost);
            }
        });
    }

    private void inTransaction(Runnable work) {
        transaction.executeWithoutResult(status -> work.run());
    }

    private void charge() {
        mongo.insert(new Document("job", name), "charges");
    }

    private long charges() {
        return Shared.DATABASE.getCollection("charges").countDocuments(Filters.eq("job", name));
    }
}
