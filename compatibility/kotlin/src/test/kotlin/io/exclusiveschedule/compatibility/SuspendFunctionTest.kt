package io.exclusiveschedule.compatibility

import io.exclusiveschedule.InMemoryLockProvider
import io.exclusiveschedule.Lease
import io.exclusiveschedule.LockProvider
import io.exclusiveschedule.RunEvent
import io.exclusiveschedule.SkipReason
import io.exclusiveschedule.spring.ExclusiveSchedule
import io.exclusiveschedule.spring.ExclusiveScheduler
import java.time.Clock
import java.time.Duration
import java.util.concurrent.CancellationException
import java.util.concurrent.CompletableFuture
import java.util.concurrent.CopyOnWriteArrayList
import java.util.concurrent.TimeUnit.MINUTES
import java.util.function.Supplier
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.reactor.ReactorContext
import kotlinx.coroutines.reactor.mono
import org.assertj.core.api.Assertions.assertThat
import org.assertj.core.api.Assertions.assertThatThrownBy
import org.awaitility.Awaitility.await
import org.junit.jupiter.api.AfterEach
import org.junit.jupiter.api.Test
import org.springframework.boot.SpringApplication
import org.springframework.boot.autoconfigure.EnableAutoConfiguration
import org.springframework.context.ApplicationContextInitializer
import org.springframework.context.ConfigurableApplicationContext
import org.springframework.context.event.EventListener
import org.springframework.context.support.GenericApplicationContext
import org.springframework.scheduling.annotation.EnableScheduling
import org.springframework.scheduling.annotation.Scheduled
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler

private suspend fun currentLease(): Lease = currentCoroutineContext()[ReactorContext]!!.context.get(Lease::class.java)

class SuspendFunctionTest {
    private val store = InMemoryLockProvider()
    private val nodes = mutableListOf<ConfigurableApplicationContext>()

    @AfterEach fun closeNodes() = nodes.forEach { it.close() }

    @Test
    fun promise1_theLockIsHeldUntilTheCoroutineEnds() {
        val jobs = start(Direct::class.java)
        val began = CompletableFuture<Lease>()
        val mayEnd = CompletableDeferred<String>()

        val first = call {
            jobs.compute {
                began.complete(currentLease())
                mayEnd.await()
            }
        }
        val lease = began.get(1, MINUTES)

        assertThat(lease.isHeld).isTrue()
        assertThat(call { jobs.compute { "overlapping" } }.get(1, MINUTES)).isNull()
        mayEnd.complete("first")
        assertThat(first.get(1, MINUTES)).isEqualTo("first")
        assertThat(call { jobs.compute { "next" } }.get(1, MINUTES)).isEqualTo("next")
    }

    @Test
    fun aFunctionWithoutAResultReturnsWhenItRanAndWhenItWasSkipped() {
        val jobs = start(Direct::class.java)
        val ran = CopyOnWriteArrayList<String>()

        call { jobs.runForEffect { ran += "free" } }.get(1, MINUTES)
        nodes.single().getBean(ExclusiveScheduler::class.java).job("effect").pause()
        call { jobs.runForEffect { ran += "paused" } }.get(1, MINUTES)

        assertThat(ran).containsExactly("free")
    }

    @Test
    fun anExceptionReachesTheCallerAndFreesTheLock() {
        val jobs = start(Direct::class.java)

        assertThatThrownBy { call { jobs.compute { error("No paper") } }.get(1, MINUTES) }
            .hasRootCauseMessage("No paper")
        assertThat(call { jobs.compute { "next" } }.get(1, MINUTES)).isEqualTo("next")
    }

    @Test
    fun aFlowIsLockedWhileItIsCollected() {
        val jobs = start(Direct::class.java)

        assertThat(call { jobs.heldAtEachValue().toList() }.get(1, MINUTES)).containsExactly(true, true)
    }

    @Test
    fun promise4_losingTheLeaseCancelsTheCoroutine() {
        val jobs = start(Direct::class.java)
        val began = CompletableFuture<Lease>()
        val heldWhenCancelled = CompletableFuture<Boolean>()
        val caller = call {
            jobs.runBriefly {
                val lease = currentLease()
                try {
                    began.complete(lease)
                    awaitCancellation()
                } finally {
                    heldWhenCancelled.complete(lease.isHeld)
                }
            }
        }
        began.get(1, MINUTES)

        store.delete("brief")

        assertThat(heldWhenCancelled.get(1, MINUTES)).isFalse()
        assertThatThrownBy { caller.get(1, MINUTES) }.isInstanceOf(CancellationException::class.java)
    }

    @Test
    fun promise2_aScheduledFunctionRunsOncePerTickOnTwoNodes() {
        val cluster = listOf(start(EverySecond::class.java), start(EverySecond::class.java, LateScheduler::class.java))

        await().atMost(1, MINUTES).until { cluster.sumOf { it.servedElsewhere().size } >= 2 }

        val ticks = cluster.flatMap { it.leases() }.map { it.tick().orElseThrow() }
        assertThat(ticks).isNotEmpty().doesNotHaveDuplicates().allMatch { it.nano == 0 }
    }

    @Test
    fun promise1_aScheduledFunctionThatIsSuspendedDoesNotOverlapItself() {
        val job = start(Suspended::class.java)

        await().atMost(1, MINUTES).until { job.refusals().size >= 2 && job.leases().isNotEmpty() }
        assertThat(job.leases()).hasSize(1)

        job.letEnd()
        await().atMost(1, MINUTES).until { job.leases().size > 1 }
    }

    @Test
    fun promise7_aResultThatCannotBeNullStopsStartUp() {
        assertThatThrownBy { start(NotNullable::class.java) }
            .hasMessageContaining("count")
            .hasMessageContaining("Make that type nullable")
    }

    private fun <T : Any> call(body: suspend () -> T?) = mono { body() }.toFuture()

    private fun <T : Any> start(jobs: Class<T>, vararg others: Class<*>): T {
        val application = SpringApplication(Node::class.java, jobs, *others)
        application.addInitializers(
            ApplicationContextInitializer<GenericApplicationContext> {
                it.registerBean(LockProvider::class.java, Supplier<LockProvider> { store })
            }
        )
        return application.run().also { nodes += it }.getBean(jobs)
    }

    @EnableAutoConfiguration @EnableScheduling open class Node

    /** Fires after the other node's run has ended, when only the tick can stop a second one. */
    class LateScheduler : ThreadPoolTaskScheduler() {
        init {
            clock = Clock.offset(Clock.systemUTC(), Duration.ofMillis(-400))
        }
    }

    open class Direct {
        @ExclusiveSchedule(name = "direct") open suspend fun compute(work: suspend () -> String): String? = work()

        @ExclusiveSchedule(name = "effect") open suspend fun runForEffect(work: suspend () -> Unit) = work()

        @ExclusiveSchedule(name = "brief", lockAtMostFor = "6s")
        open suspend fun runBriefly(work: suspend () -> Unit) = work()

        @ExclusiveSchedule(name = "flow")
        open fun heldAtEachValue(): Flow<Boolean> = flow {
            repeat(2) {
                delay(1)
                emit(currentLease().isHeld)
            }
        }
    }

    open class Recording {
        private val leases = CopyOnWriteArrayList<Lease>()
        private val skips = CopyOnWriteArrayList<SkipReason>()

        open fun leases() = leases

        open fun refusals() = skips.filter { it == SkipReason.HELD }

        open fun servedElsewhere() = skips.filter { it == SkipReason.TICK_SERVED }

        @EventListener
        open fun on(event: RunEvent.Skipped) {
            skips += event.reason()
        }
    }

    open class EverySecond : Recording() {
        @Scheduled(cron = "* * * * * *")
        @ExclusiveSchedule(name = "every-second")
        open suspend fun run() {
            delay(1)
            leases() += currentLease()
        }
    }

    open class Suspended : Recording() {
        private val mayEnd = CompletableDeferred<Unit>()

        open fun letEnd() = mayEnd.complete(Unit)

        @Scheduled(cron = "* * * * * *")
        @ExclusiveSchedule(name = "suspended")
        open suspend fun run() {
            leases() += currentLease()
            mayEnd.await()
        }
    }

    open class NotNullable {
        @ExclusiveSchedule open suspend fun count(): String = "0"
    }
}
