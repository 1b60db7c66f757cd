package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.Health;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.spring.internal.observe.JobWatch;
import io.exclusiveschedule.spring.internal.observe.RunMeters;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.support.TaskUtils;
import org.springframework.util.Assert;
import tools.jackson.databind.JsonNode;

/** One job on two nodes, each with its endpoint and its meters. The first node wins each tick. */
abstract class WatchedTest extends ScriptedTest {
    static final String NAMED = "job-#{#id}";

    final Script script = new Script();
    final List<SimulatedEndpoint> nodes = new ArrayList<>();
    String name = "job";

    /** What the job does, given its key or the variable part of its name. */
    interface Work {
        void run(String part) throws Exception;
    }

    static class Script {
        volatile Work work = part -> {};
    }

    abstract static class Scripted {
        @Autowired
        Script script;
    }

    static class Nightly extends Scripted {
        @Scheduled(cron = "${cron:0 0 2 * * *}", zone = "UTC")
        @ExclusiveSchedule(name = "job", retryAfter = "${retryAfter:}", maxRunTime = "${maxRunTime:}")
        public void job() throws Exception {
            script.work.run("");
        }
    }

    static class Keyed extends Scripted {
        @Scheduled(cron = "0 0 2 * * *", zone = "UTC")
        @ExclusiveSchedule(name = "job", forEach = "@keys", retryAfter = "${retryAfter:}")
        public void job(int key) throws Exception {
            script.work.run(String.valueOf(key));
        }
    }

    static class Named extends Scripted {
        @ExclusiveSchedule(name = NAMED)
        public void job(String id) throws Exception {
            script.work.run(id);
        }
    }

    /** Properties are given as {@code name=value}. */
    void start(Class<?> job, String... properties) {
        name = job == Named.class ? NAMED : "job";
        for (int i = 0; i < 2; i++) {
            TestCluster.Node node = cluster.prepare(job, SimpleMeterRegistry.class);
            node.scheduler.decorator = task -> TaskUtils.decorateTaskWithErrorHandler(task, failure -> {}, true);
            node.context.registerBean(Script.class, () -> script);
            node.context.registerBean(
                    "keys",
                    List.class,
                    () -> IntStream.rangeClosed(1, 60).boxed().toList());
            Arrays.stream(properties).map(property -> property.split("=")).forEach(pair -> node.with(pair[0], pair[1]));
            nodes.add(SimulatedEndpoint.start(node));
        }
    }

    SimulatedEndpoint endpoint() {
        return nodes.get(1);
    }

    void post(String action, String... parameters) {
        assertThat(endpoint().act(action, name, parameters).has("error")).isFalse();
    }

    void failFor(Predicate<String> parts) {
        script.work = part -> Assert.state(!parts.test(part), "The bank is closed");
    }

    /** Calls the job directly on the first node, whatever it throws. */
    void call(String... id) {
        TestCluster.Node node = nodes.get(0).node();
        var unused = catchThrowable(() -> {
            if (id.length == 0) {
                node.bean(Nightly.class).job();
            } else {
                node.bean(Named.class).job(id[0]);
            }
        });
    }

    void night(int number) {
        runUntil(Duration.ofDays(number - 1).plusSeconds(5));
    }

    /** A node takes the first night's tick just before the others, and neither renews nor releases its lease. */
    LockRequest takenBy(Duration lease) {
        runUntil(Duration.ofMillis(-1));
        cluster.time.set(TWO_AM);
        return cluster.bare.take(JOB.withLockAtMostFor(lease), Firing.cron(TWO_AM));
    }

    /** Lets this time pass in a run, which ends as one that sleeps would if it is interrupted meanwhile. */
    void sleep(Duration time) throws InterruptedException {
        cluster.runFor(time);
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }

    /**
     * Holds each node's gauges, overview, page of the job and {@code JobStatus} to the same health and reason.
     *
     * @return the job as the overview has it
     */
    JsonNode assertHealth(Health health, boolean attention, String... inReason) {
        cluster.runFor(Duration.ofSeconds(2));
        JsonNode job = null;
        for (SimulatedEndpoint endpoint : nodes) {
            // The gauges first, after a read of their own, since a request refreshes them too.
            endpoint.node().bean(JobWatch.class).start();
            Map<String, Long> gauges = Stream.of("attention", "keys.failed", "keys.paused", "ticks.owed")
                    .collect(Collectors.toMap(gauge -> gauge, gauge -> (long) meter(endpoint, gauge)));
            JsonNode overview = endpoint.read();
            JobStatus status =
                    endpoint.node().bean(ExclusiveScheduler.class).job(name).status();
            String reason = status.reason().orElse("");

            assertThat(status.health()).as(reason).isEqualTo(health);
            assertThat(status.needsAttention()).as(reason).isEqualTo(attention);
            assertThat(reason).doesNotContain("InterruptedException", " key:");
            assertThat(inReason).allSatisfy(words -> assertThat(reason).contains(words));
            assertThat(job == null ? reason : job.path("reason").asString("")).isEqualTo(reason);
            job = overview.at("/jobs/0");
            for (JsonNode shown : List.of(job, endpoint.job(name))) {
                assertThat(shown.get("health").asString()).isEqualTo(health.name());
                assertThat(shown.get("attention").asBoolean()).isEqualTo(attention);
                assertThat(shown.path("reason").asString("")).isEqualTo(reason);
            }
            assertThat(job.path("owedTicks").asLong(0)).isEqualTo(status.owedTicks());
            assertThat(gauges)
                    .containsEntry("attention", attention ? 1L : 0L)
                    .containsEntry("keys.failed", job.at("/troubled/failed").asLong(0))
                    .containsEntry("keys.paused", job.at("/troubled/paused").asLong(0))
                    .containsEntry("ticks.owed", status.owedTicks());
            assertThat(overview.at("/counts/attention").asInt())
                    .isEqualTo(overview.get("jobs")
                            .valueStream()
                            .filter(each -> each.get("attention").asBoolean())
                            .count());
            if (job.has("keys")) {
                JsonNode counted = endpoint.keys(name).get("counts");
                job.get("keys")
                        .properties()
                        .forEach(count -> assertThat(counted.get(count.getKey()))
                                .as(count.getKey())
                                .isEqualTo(count.getValue()));
                assertThat(counted.get("failed")).isEqualTo(job.at("/troubled/failed"));
            }
        }
        return job;
    }

    /** A gauge or a counter of the job; 0 if it has none. */
    double meter(SimulatedEndpoint endpoint, String meter) {
        return endpoint
                .node()
                .bean(MeterRegistry.class)
                .find(RunMeters.PREFIX + meter)
                .tag(RunMeters.JOB_TAG, name)
                .meters()
                .stream()
                .mapToDouble(found -> found.measure().iterator().next().getValue())
                .sum();
    }

    double countedByAll(String counter) {
        return nodes.stream().mapToDouble(endpoint -> meter(endpoint, counter)).sum();
    }
}
