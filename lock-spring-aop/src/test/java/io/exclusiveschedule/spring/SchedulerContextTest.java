package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ConcurrentTaskScheduler;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.concurrent.DelegatingSecurityContextRunnable;
import org.springframework.security.concurrent.DelegatingSecurityContextScheduledExecutorService;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.security.scheduling.DelegatingSecurityContextTaskScheduler;

/** What the application's scheduler puts around a task is also around work that runs on the library's threads. */
class SchedulerContextTest extends ClusterTest {
    private static final SecurityContext SYSTEM = new SecurityContextImpl(new TestingAuthenticationToken("system", ""));
    private static final TaskDecorator AS_SYSTEM = task -> new DelegatingSecurityContextRunnable(task, SYSTEM);

    private final InMemoryLockProvider store = new InMemoryLockProvider();
    private final Notes notes = new Notes();
    private final List<Throwable> handled = new CopyOnWriteArrayList<>();
    private final List<Runnable> cleanUps = new ArrayList<>();

    public static final class Notes {
        final List<String> seen = new CopyOnWriteArrayList<>();
        final CountDownLatch together = new CountDownLatch(3);
        volatile boolean askedAsSystem;

        public List<String> tenants() {
            note("list");
            return List.of("a", "b", "bad");
        }

        public boolean isActive() {
            if (SecurityContextHolder.getContext().getAuthentication() != null) {
                askedAsSystem = true;
            }
            return true;
        }

        void note(String what) {
            Authentication user = SecurityContextHolder.getContext().getAuthentication();
            seen.add(what + " as " + (user == null ? "nobody" : user.getName()));
        }
    }

    static class Jobs {
        @Autowired
        Notes notes;

        @Scheduled(cron = "0 0 2 1 1 *", scheduler = "${scheduler:}")
        @ExclusiveSchedule(
                name = "keys",
                forEach = "@notes.tenants()",
                parallelism = 3,
                condition = "@notes.isActive()")
        void perTenant(String tenant) throws Exception {
            notes.note(Lease.current().key().orElseThrow());
            notes.together.countDown();
            notes.together.await();
            if (tenant.equals("bad")) {
                throw new IOException("no such tenant");
            }
        }

        @Scheduled(cron = "0 0 2 1 1 *")
        @ExclusiveSchedule(name = "whole")
        void whole() {
            notes.note(Lease.current().name());
            throw new IllegalStateException("whole");
        }
    }

    @AfterEach
    void stopSchedulers() {
        cluster.close();
        cleanUps.forEach(Runnable::run);
    }

    /** Each has one thread, or one for each task, and gives its tasks a system user. */
    private TaskScheduler scheduler(String kind) {
        return switch (kind) {
            case "pool" -> pool(AS_SYSTEM);
            case "secured scheduler" -> new DelegatingSecurityContextTaskScheduler(pool(task -> task), SYSTEM);
            case "secured executor" -> {
                ScheduledExecutorService executor = Executors.newSingleThreadScheduledExecutor();
                cleanUps.add(executor::shutdownNow);
                var adapter = new ConcurrentTaskScheduler(
                        new DelegatingSecurityContextScheduledExecutorService(executor, SYSTEM));
                adapter.setErrorHandler(handled::add);
                yield adapter;
            }
            default -> {
                var threadPerTask = new SimpleAsyncTaskScheduler();
                threadPerTask.setTaskDecorator(AS_SYSTEM);
                threadPerTask.setErrorHandler(handled::add);
                yield threadPerTask;
            }
        };
    }

    private ThreadPoolTaskScheduler pool(TaskDecorator decorator) {
        var pool = new ThreadPoolTaskScheduler() {
            // It may be a bean or not, and is set up once either way.
            @Override
            public void afterPropertiesSet() {}
        };
        pool.setTaskDecorator(decorator);
        pool.setErrorHandler(handled::add);
        pool.initialize();
        cleanUps.add(pool::shutdown);
        return pool;
    }

    private TestCluster.Node prepare(TaskScheduler scheduler) {
        TestCluster.Node node = cluster.prepare(Jobs.class).withProvider(store).withScheduler(scheduler);
        node.context.registerBean("notes", Notes.class, () -> notes);
        return node;
    }

    private void run(TestCluster.Node node, String job) {
        node.bean(ExclusiveScheduler.class).job(job).runNow();
        await().until(() -> outcome(job) != null);
    }

    private Outcome outcome(String name) {
        return store.read(List.of(name)).records().get(name).lease().outcome();
    }

    private List<Outcome> outcomesOfKeys() {
        return List.of("a", "b", "bad").stream()
                .map(key -> outcome(LockSpec.named("keys").withKey(key).name()))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"pool", "secured scheduler", "secured executor", "thread per task"})
    void keysRunSideBySideWithTheSchedulersUserAndErrorHandler(String kind) {
        run(prepare(scheduler(kind)).start(), "keys");

        assertThat(notes.seen)
                .containsExactlyInAnyOrder("list as system", "a as system", "b as system", "bad as system");
        assertThat(notes.askedAsSystem).isTrue();
        assertThat(outcomesOfKeys()).containsExactly(Outcome.SUCCEEDED, Outcome.SUCCEEDED, Outcome.FAILED);
        await().untilAsserted(() -> assertThat(handled)
                .singleElement()
                .satisfies(failure -> assertThat(failure).hasMessage("no such tenant")));
    }

    @Test
    void keysFollowTheSchedulerThatTheirJobNames() {
        TestCluster.Node node = prepare(pool(task -> task)).with("scheduler", "other");
        node.context.registerBean("other", TaskScheduler.class, () -> pool(AS_SYSTEM));

        run(node.start(), "keys");

        assertThat(notes.seen).hasSize(4).allMatch(line -> line.endsWith("as system"));
    }

    @Test
    void keysLeaveNothingInTheSchedulersQueue() {
        ThreadPoolTaskScheduler pool = pool(AS_SYSTEM);

        run(prepare(pool).start(), "keys");

        assertThat(pool.getScheduledThreadPoolExecutor().getQueue()).noneMatch(task -> ((Future<?>) task).isDone());
    }

    @Test
    void aDecoratorThatFailsAfterAKeyDoesNotUndoItsSuccess() {
        run(
                prepare(pool(task -> () -> {
                            task.run();
                            throw new IllegalStateException("after");
                        }))
                        .start(),
                "keys");

        assertThat(outcomesOfKeys()).containsExactly(Outcome.SUCCEEDED, Outcome.SUCCEEDED, Outcome.FAILED);
    }

    @Test
    void aDecoratorThatFailsBeforeAKeyFailsIt() {
        TaskDecorator failsAfterTheList = task -> () -> {
            if (!notes.seen.isEmpty()) {
                throw new IllegalStateException("before");
            }
            task.run();
        };

        run(prepare(pool(failsAfterTheList)).start(), "keys");

        assertThat(notes.seen).containsExactly("list as nobody");
        assertThat(outcomesOfKeys()).containsOnly(Outcome.FAILED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"pool", "secured scheduler", "secured executor"})
    @SuppressWarnings("FutureReturnValueIgnored")
    void runNowOnABusySchedulerHasItsUserAndErrorHandler(String kind) {
        TaskScheduler scheduler = scheduler(kind);
        TestCluster.Node node = prepare(scheduler).start();
        var stuck = new CompletableFuture<Void>();
        scheduler.schedule(stuck::join, Instant.EPOCH);

        try {
            run(node, "whole");

            assertThat(notes.seen).containsExactly("whole as system");
            await().untilAsserted(() ->
                    assertThat(handled).extracting(Throwable::getMessage).containsExactly("whole"));
        } finally {
            stuck.complete(null);
        }
    }
}
