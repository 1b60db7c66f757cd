package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RunEvent;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.annotation.Scheduled;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

class ReactiveTest extends ClusterTest {

    static class Publishers extends Worker {
        @ExclusiveSchedule(name = "rx", lockAtMostFor = "${lease:}")
        Mono<String> mono(Supplier<Mono<String>> work) {
            runs.note();
            return work.get();
        }

        @ExclusiveSchedule(name = "rx")
        Flux<Integer> flux(Flux<Integer> work) {
            return work;
        }
    }

    @Test
    void aSubscriptionOnAJobsThreadJoinsItsLease() {
        TestCluster.Node node = cluster.node(Publishers.class);
        Mono<String> nested = node.bean(Publishers.class).mono(() -> Mono.just("joined"));
        assertThat(node.bean(ExclusiveRunner.class)
                        .call(LockSpec.named("rx"), Firing.direct(), nested::block)
                        .value())
                .contains("joined");
        assertThat(cluster.outcome("rx")).isEqualTo(Outcome.SUCCEEDED);
    }

    private Publishers publishers() {
        return cluster.node(Publishers.class).bean(Publishers.class);
    }

    @Test
    void eachSubscriptionTakesTheLockAndFindsTheLeaseInItsContext() {
        Mono<String> mono = publishers()
                .mono(() -> Mono.deferContextual(
                        context -> Mono.just("token " + context.get(Lease.class).token())));
        assertThat(runs.all).isEmpty();
        assertThat(List.of(mono.block(), mono.block()))
                .containsExactly(
                        "token " + runs.all.get(0).token(),
                        "token " + runs.all.get(1).token())
                .doesNotHaveDuplicates();
        assertThat(cluster.outcome("rx")).isEqualTo(Outcome.SUCCEEDED);
    }

    @Test
    void theLockLastsUntilCompletionAndOthersGetAnEmptyPublisher() {
        Publishers publishers = publishers();
        Sinks.Many<Integer> values = Sinks.many().unicast().onBackpressureBuffer();
        CompletableFuture<List<Integer>> collected =
                publishers.flux(values.asFlux()).collectList().toFuture();
        await().until(() -> cluster.isHeld("rx"));
        assertThat(publishers.flux(Flux.just(9)).collectList().block()).isEmpty();
        assertThat(publishers.mono(() -> Mono.just("ran")).block()).isNull();
        values.tryEmitNext(1).orThrow();
        values.tryEmitComplete().orThrow();
        assertThat(collected.join()).containsExactly(1);
        assertThat(cluster.isHeld("rx")).isFalse();
    }

    @Test
    void anErrorOrAThrowReleasesAndReachesTheSubscriber() {
        Publishers publishers = publishers();
        RuntimeException failure = new IllegalStateException();
        assertThatThrownBy(publishers.mono(() -> Mono.error(failure))::block).isSameAs(failure);
        assertThat(cluster.outcome("rx")).isEqualTo(Outcome.FAILED);
        assertThatThrownBy(publishers.mono(() -> {
                    throw failure;
                })::block)
                .isSameAs(failure);
        assertThat(runs.all).hasSize(2);
        assertThat(cluster.isHeld("rx")).isFalse();
    }

    @Test
    void aCancellationReleases() {
        Disposable subscription = publishers().mono(Mono::never).subscribe();
        await().until(() -> cluster.isHeld("rx"));
        subscription.dispose();
        await().until(() -> cluster.outcome("rx") == Outcome.FAILED);
    }

    @Test
    void aLockGrantedAfterTheCancellationIsReleased() {
        CompletableFuture<Boolean> answer = new CompletableFuture<>();
        Publishers publishers = cluster.prepare(Publishers.class)
                .withProvider(CountingStore.spying(cluster.store, request -> answer.join()))
                .start()
                .bean(Publishers.class);
        publishers.mono(Mono::never).subscribe().dispose();
        answer.complete(true);
        await().until(() -> cluster.record("rx") != null && !cluster.isHeld("rx"));
    }

    @Test
    void promise4_losingTheLeaseCancelsTheSubscription() {
        AtomicBoolean cancelled = new AtomicBoolean();
        CountDownLatch subscribed = new CountDownLatch(1);
        CompletableFuture<String> result = cluster.prepare(Publishers.class)
                .with("lease", "3s")
                .start()
                .bean(Publishers.class)
                .mono(() -> Mono.<String>never()
                        .doOnSubscribe(s -> subscribed.countDown())
                        .doOnCancel(() -> cancelled.set(true)))
                .toFuture();
        await().until(() -> subscribed.getCount() == 0);
        cluster.store.delete("rx");
        cluster.runFor(Duration.ofSeconds(2));
        await().until(result::isDone);
        assertThatThrownBy(result::join).isInstanceOf(CancellationException.class);
        assertThat(cancelled).isTrue();
        await().untilAsserted(() -> assertThat(cluster.events(RunEvent.Finished.class))
                .extracting(RunEvent.Finished::outcome)
                .containsExactly(Outcome.LOST));
    }

    @Test
    void theStoreIsNeverCalledOnAnEventLoop() {
        List<Boolean> onEventLoop = new CopyOnWriteArrayList<>();
        InMemoryLockProvider store = new InMemoryLockProvider(() -> {
            onEventLoop.add(Schedulers.isInNonBlockingThread());
            return cluster.time.get();
        });
        Publishers publishers =
                cluster.prepare(Publishers.class).withProvider(store).start().bean(Publishers.class);
        publishers
                .mono(() -> Mono.just("ran").publishOn(Schedulers.parallel()))
                .subscribeOn(Schedulers.parallel())
                .block();
        assertThat(onEventLoop).hasSizeGreaterThanOrEqualTo(2).containsOnly(false);
    }

    static class ScheduledMono extends Worker {
        @Scheduled(cron = "* * * * * *")
        @ExclusiveSchedule(name = "rx")
        Mono<Void> run() {
            return Mono.deferContextual(context -> Mono.fromRunnable(() -> runs.note(context.get(Lease.class))));
        }
    }

    @Test
    void promise2_aScheduledMonoRunsOncePerTick() {
        cluster.node(ScheduledMono.class);
        cluster.node(ScheduledMono.class);
        for (int tick = 1; tick <= 2; tick++) {
            cluster.runFor(Duration.ofSeconds(1));
            int expected = tick;
            await().until(() -> cluster.events(RunEvent.Finished.class).size() == expected
                    && cluster.events(RunEvent.Skipped.class).size() == expected);
        }
        assertThat(runs.ticks()).containsExactly(second(1), second(2));
    }
}
