package io.exclusiveschedule.spring.internal.guard;

import io.exclusiveschedule.Job;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.Run;
import io.exclusiveschedule.internal.lease.DaemonThreads;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.runtime.Tick;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.KotlinDetector;
import org.springframework.core.MethodParameter;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Locks each subscription to what a job returns. Loaded only where Reactor is present.
 *
 * <p>The method itself is called once per subscription, under the lock, so nothing that it starts eagerly runs
 * unlocked. Spring turns a suspend function into a publisher on its way in and back again on its way out.
 */
final class ReactiveGuard {

    private static final Executor BLOCKING = task -> Schedulers.boundedElastic().schedule(task);

    private final JobDeclaration job;
    private final Job<Object, Throwable> body;
    private final Function<@Nullable Tick, @Nullable Run> starter;
    private final @Nullable ReactiveAdapter adapter;

    private ReactiveGuard(
            JobDeclaration job, Job<Object, Throwable> body, Function<@Nullable Tick, @Nullable Run> starter) {
        this.job = job;
        this.body = body;
        this.starter = starter;
        this.adapter = KotlinDetector.isSuspendingFunction(job.method())
                ? null
                : ReactiveAdapterRegistry.getSharedInstance()
                        .getAdapter(job.method().getReturnType());
    }

    static Object guard(
            JobDeclaration job, Job<Object, Throwable> body, Function<@Nullable Tick, @Nullable Run> starter) {
        return new ReactiveGuard(job, body, starter).publisher();
    }

    private Object publisher() {
        Flux<Object> locked = Flux.defer(this::subscription);
        if (adapter == null) {
            boolean flow = new MethodParameter(job.method(), -1)
                    .getParameterType()
                    .getName()
                    .equals("kotlinx.coroutines.flow.Flow");
            return flow ? locked : locked.singleOrEmpty();
        }
        // singleOrEmpty waits for the completion, and so for the release, before it passes the value on.
        return adapter.fromPublisher(adapter.isMultiValue() ? locked : locked.singleOrEmpty());
    }

    // A future, because it cannot be cancelled halfway: a lock that is granted after a cancellation is still released.
    private Flux<Object> subscription() {
        Tick tick = Tick.take(job);
        CompletableFuture<Optional<Work>> begun = new CompletableFuture<>();
        // A job's own thread may block, and only there can a nested call join the job's lease.
        Executor acquirer = Lease.find().isPresent() ? Runnable::run : BLOCKING;
        acquirer.execute(() -> {
            try {
                begun.complete(begin(tick));
            } catch (Throwable failure) {
                begun.completeExceptionally(failure);
            }
        });
        return Flux.usingWhen(
                Mono.just(begun),
                started -> Mono.fromFuture(started, true)
                        .flatMapMany(work -> work.map(Work::values).orElseGet(Flux::empty)),
                started -> finish(started, null),
                ReactiveGuard::finish,
                started -> finish(started, new CancellationException("The subscriber cancelled")));
    }

    private Optional<Work> begin(@Nullable Tick tick) throws Throwable {
        Run run = starter.apply(tick);
        if (run == null) {
            return Optional.empty();
        }
        Object publisher = JobInvoker.execute(run, () -> {
            Object result = body.run();
            return adapter == null ? result : adapter.toPublisher(result);
        });
        return Optional.of(
                new Work(run, publisher instanceof Publisher<?> source ? source : Mono.justOrEmpty(publisher)));
    }

    private static Mono<Void> finish(CompletableFuture<Optional<Work>> begun, @Nullable Throwable failure) {
        return Mono.fromFuture(
                begun.exceptionally(neverBegan -> Optional.empty())
                        .thenAcceptAsync(work -> work.ifPresent(it -> it.run.finish(failure)), ReactiveGuard::mustRun),
                true);
    }

    // A release that Reactor's full or closed scheduler refuses would leave the lease renewing for ever.
    private static void mustRun(Runnable release) {
        try {
            BLOCKING.execute(release);
        } catch (RejectedExecutionException refused) {
            DaemonThreads.named("release").newThread(release).start();
        }
    }

    private record Work(Run run, Publisher<?> source) {

        Flux<Object> values() {
            Mono<Object> interrupted = Mono.create(sink -> run.onInterrupt(() -> sink.success(true)));
            AtomicBoolean cutOff = new AtomicBoolean();
            return Flux.<Object>from(source)
                    .contextWrite(context -> context.put(Lease.class, run.lease()))
                    .takeUntilOther(interrupted.doOnNext(signal -> cutOff.set(true)))
                    .concatWith(Mono.defer(() -> cutOff.get()
                            ? Mono.error(
                                    new CancellationException("The job with the " + run.lease() + " was told to stop"))
                            : Mono.empty()));
        }
    }
}
