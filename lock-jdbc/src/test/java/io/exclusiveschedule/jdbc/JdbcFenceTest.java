package io.exclusiveschedule.jdbc;

import static io.exclusiveschedule.jdbc.FencedApplication.newId;
import static io.exclusiveschedule.jdbc.FencedApplication.newName;
import static io.exclusiveschedule.jdbc.Requests.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Receipt;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.test.server.SqlServer.Kind;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

@ParameterizedClass(name = "{0}, JPA {1}")
@CsvSource({
    "POSTGRESQL, false",
    "POSTGRESQL, true",
    "MARIADB, false",
    "MARIADB, true",
    "MYSQL, false",
    "MYSQL, true",
    "H2, false",
    "H2, true"
})
class JdbcFenceTest {

    private static FencedApplication app;

    @Parameter(0)
    Kind kind;

    @Parameter(1)
    boolean jpa;

    private final String name = newName();
    private final long id = newId();
    private final AtomicInteger superseded = new AtomicInteger();

    @BeforeParameterizedClassInvocation
    static void start(Kind kind, boolean jpa) {
        app = new FencedApplication(kind, jpa);
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        if (app != null) {
            app.close();
        }
    }

    static IntStream isolationLevels() {
        return IntStream.of(
                TransactionDefinition.ISOLATION_READ_UNCOMMITTED,
                TransactionDefinition.ISOLATION_READ_COMMITTED,
                TransactionDefinition.ISOLATION_REPEATABLE_READ,
                TransactionDefinition.ISOLATION_SERIALIZABLE);
    }

    private Fence.Scope run(long token) {
        return app.start(name, token, superseded::incrementAndGet);
    }

    private void newerHolderStarts() {
        assertThat(app.fence.raise(name, 99)).isPresent();
    }

    @ParameterizedTest
    @MethodSource("isolationLevels")
    void promise5_aTransactionThatWasOpenWhenANewerHolderStartedRollsBack(int isolation) {
        try (Fence.Scope scope = run(10)) {
            assertThatThrownBy(() -> app.transactions(t -> t.setIsolationLevel(isolation))
                            .executeWithoutResult(transaction -> {
                                app.has(id);
                                app.write(id);
                                newerHolderStarts();
                            }))
                    .isInstanceOf(FencedOutException.class)
                    .hasMessageContainingAll(name, "10", "99");
        }

        assertThat(app.has(id)).isFalse();
        assertThat(superseded).hasValue(1);
        assertThat(TransactionSynchronizationManager.getResourceMap()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("isolationLevels")
    void promise5_aHealthyRunCommitsWhileItIsRenewedAndOthersComeAndGo(int isolation) {
        JdbcLockProvider provider =
                app.database.builder(app.jdbc.getDataSource()).build();
        LockRequest lease = Requests.held(provider, name);
        try (Fence.Scope scope = run(10)) {
            app.transactions(t -> t.setIsolationLevel(isolation)).executeWithoutResult(transaction -> {
                app.has(id);
                app.write(id);
                assertThat(provider.renew(List.of(lease))).containsExactly(Renewal.RENEWED);
                assertThat(app.fence.raise(name, 9)).as("a stale holder").isEmpty();
                assertThat(app.fence.raise(name, 10)).as("the same holder").isPresent();
                assertThat(app.fence.raise(newName(), 50)).as("another job").isPresent();
            });
        }

        assertThat(app.has(id)).isTrue();
        assertThat(superseded).hasValue(0);
    }

    @ParameterizedTest
    @MethodSource("isolationLevels")
    void promise5_concurrentFencedJobsDoNotRollEachOtherBack(int isolation) throws Exception {
        List<Long> written = new CopyOnWriteArrayList<>();
        together(4, () -> {
            String own = newName();
            for (long token = 1; token <= 4; token++) {
                long invoice = newId();
                try (Fence.Scope scope = app.start(own, token, superseded::incrementAndGet)) {
                    app.transactions(t -> t.setIsolationLevel(isolation))
                            .executeWithoutResult(transaction -> app.write(invoice));
                }
                written.add(invoice);
            }
            return true;
        });

        assertThat(written).hasSize(16).allMatch(app::has);
    }

    @Test
    void promise5_aRaiseOfManyShutsOutTheirHoldersAndWaitsForNone() {
        String ahead = newName();
        String committing = newName();
        Receipt receipt = Receipt.ofMillis(1, 2);
        app.fence.raise(ahead, 100);
        app.fence.raise(committing, 10);
        try (Fence.Scope scope = run(10)) {
            app.transactions(t -> {})
                    .executeWithoutResult(transaction -> scope.expect(new Fence.OwnTransaction(transaction, receipt)));
        }

        Map<String, Receipt> raised = app.transactions(t -> {}).execute(transaction -> {
            app.jdbc.queryForList("SELECT token FROM exclusive_fence WHERE name = ? FOR UPDATE", committing);
            return app.fence.raiseTogether(Map.of(name, 99L, ahead, 99L, committing, 99L, newName(), 99L));
        });

        assertThat(raised).isEqualTo(kind == Kind.POSTGRESQL ? Map.of(name, receipt) : Map.of());
        assertThat(app.fence.raise(name, 10).isEmpty()).isEqualTo(raised.containsKey(name));
        assertThat(app.fence.raise(ahead, 99)).isEmpty();
    }

    @Test
    void promise5_requiresNewIsCheckedOnItsOwn() {
        TransactionTemplate inner =
                app.transactions(t -> t.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW));
        long early = newId();
        long late = newId();
        try (Fence.Scope scope = run(10)) {
            assertThatThrownBy(() -> app.inTransaction(() -> {
                        app.write(id);
                        inner.executeWithoutResult(transaction -> app.write(early));
                        newerHolderStarts();
                        assertThatThrownBy(() -> inner.executeWithoutResult(transaction -> app.write(late)))
                                .isInstanceOf(FencedOutException.class);
                    }))
                    .isInstanceOf(FencedOutException.class);
        }

        assertThat(Stream.of(id, early, late).filter(app::has)).containsExactly(early);
    }

    @Test
    void promise5_theCheckComesAfterTheApplicationsOwnBeforeCommitWork() {
        try (Fence.Scope scope = run(10)) {
            assertThatThrownBy(() -> app.inTransaction(() ->
                            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                                @Override
                                public void beforeCommit(boolean readOnly) {
                                    newerHolderStarts();
                                    app.write(id);
                                }
                            })))
                    .isInstanceOf(FencedOutException.class);
        }

        assertThat(app.has(id)).isFalse();
    }

    @Test
    void promise5_aCallbackAfterTheRollbackIsCheckedInATransactionOfItsOwn() {
        TransactionTemplate own =
                app.transactions(t -> t.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW));
        try (Fence.Scope scope = run(10)) {
            newerHolderStarts();
            assertThatThrownBy(() -> app.inTransaction(() ->
                            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                                @Override
                                public void afterCompletion(int status) {
                                    own.executeWithoutResult(transaction -> app.write(id));
                                }
                            })))
                    .isInstanceOf(FencedOutException.class);
        }

        assertThat(app.has(id)).isFalse();
        assertThat(superseded).hasValue(2);
    }

    @Test
    void promise5_aNewerHolderCannotStartBetweenTheCheckAndTheCommit() {
        Fence successor = FencedApplication.fenceOn(new JdbcTransactionManager(app.jdbc.getDataSource()))
                .timeLimit(Duration.ofMillis(200))
                .build();
        TestDatabase.eventually(() -> successor.raise(newName(), 1));
        TransactionExecutionListener frozenAfterTheCheck = new TransactionExecutionListener() {
            @Override
            public void beforeCommit(TransactionExecution transaction) {
                assertThatThrownBy(() -> successor.raise(name, 99)).isInstanceOf(LockStoreException.class);
            }
        };
        app.manager.addListener(frozenAfterTheCheck);
        try (Fence.Scope scope = run(10)) {
            app.inTransaction(() -> app.write(id));
        } finally {
            app.manager.getTransactionExecutionListeners().remove(frozenAfterTheCheck);
        }

        assertThat(app.has(id)).isTrue();
        newerHolderStarts();
    }

    @Test
    void promise5_readOnlyTransactionsOtherThreadsAndLaterWorkAreLeftAlone() {
        long later = newId();
        try (Fence.Scope scope = run(10)) {
            newerHolderStarts();
            app.transactions(t -> t.setReadOnly(true)).executeWithoutResult(transaction -> app.has(id));
            CompletableFuture.runAsync(() -> app.inTransaction(() -> app.write(id)))
                    .join();
        }
        app.inTransaction(() -> app.write(later));

        assertThat(List.of(id, later)).allMatch(app::has);
        assertThat(superseded).hasValue(0);
    }

    @Test
    void promise5_anOuterJobsFenceAppliesInsideAnInnerJob() {
        try (Fence.Scope outer = run(10)) {
            try (Fence.Scope inner = app.start(newName(), 5, () -> {})) {
                newerHolderStarts();
                assertThatThrownBy(() -> app.inTransaction(() -> app.write(id))).isInstanceOf(FencedOutException.class);
            }
            assertThatThrownBy(() -> app.inTransaction(() -> app.write(id))).isInstanceOf(FencedOutException.class);
        }

        assertThat(app.has(id)).isFalse();
    }

    @Test
    void promise5_aDeletedFenceRowRefusesTheCommit() {
        try (Fence.Scope scope = run(10)) {
            app.jdbc.update("DELETE FROM exclusive_fence WHERE " + app.database.nameIsParameter(), name);
            assertThatThrownBy(() -> app.inTransaction(() -> app.write(id)))
                    .isInstanceOf(FencedOutException.class)
                    .hasMessageContaining("deleted");
        }

        assertThat(app.has(id)).isFalse();
    }

    @Test
    void promise5_holdersWhoRaceForAMissingRowLeaveTheHighestToken() throws Exception {
        AtomicLong tokens = new AtomicLong();

        together(8, () -> app.fence.raise(name, tokens.incrementAndGet()));

        String token = "SELECT token FROM exclusive_fence WHERE " + app.database.nameIsParameter();
        assertThat(app.jdbc.queryForObject(token, Long.class, name)).isEqualTo(8);
    }

    @Test
    void promise5_aFencedJobCannotBeCalledInsideATransaction() {
        app.inTransaction(() -> assertThatThrownBy(() -> app.fence.checkCaller(name))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll(name, "call it outside"));
    }
}
