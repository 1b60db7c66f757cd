package io.exclusiveschedule.compatibility

import io.exclusiveschedule.spring.ExclusiveSchedule
import io.exclusiveschedule.spring.ExclusiveScheduleAutoConfiguration
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.extension.ExtendWith
import org.springframework.boot.autoconfigure.AutoConfigurations
import org.springframework.boot.test.context.runner.ApplicationContextRunner
import org.springframework.boot.test.system.CapturedOutput
import org.springframework.boot.test.system.OutputCaptureExtension

/** Start-up reads compiled code, and Kotlin's differs from Java's. */
@ExtendWith(OutputCaptureExtension::class)
class ProxyGapsTest {
    abstract class Base {
        private val notes = mutableListOf<String>()

        fun count() = notes.size
    }

    open class Jobs : Base() {
        @ExclusiveSchedule open fun work(times: Int = 1) {}

        @ExclusiveSchedule open suspend fun suspending() {}

        open fun withDefaults() = work()

        open fun inLambda() = Runnable { work(2) }

        open suspend fun fromCoroutine() {
            suspending()
            count()
        }

        open fun onAnother(other: Jobs) = other.work()
    }

    @Test
    fun selfCallsAreRefusedAndFinalHelpersAreReported(log: CapturedOutput) {
        ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(ExclusiveScheduleAutoConfiguration::class.java))
            .withPropertyValues("exclusive-schedule.backend=memory")
            .withBean(Jobs::class.java)
            .run { context ->
                val refusal = context.startupFailure?.message.orEmpty()
                val callers = Regex("""Jobs\.(\w+)\(\) calls""").findAll(refusal).map { it.groupValues[1] }
                assertThat(callers.toList()).containsExactlyInAnyOrder("withDefaults", "inLambda", "fromCoroutine")
            }

        assertThat(log.out).contains("Base.count()", "make them open")
    }
}
