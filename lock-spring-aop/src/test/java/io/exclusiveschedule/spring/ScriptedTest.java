package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.springframework.scheduling.support.CronTrigger;
import org.springframework.scheduling.support.TaskUtils;
import org.springframework.util.Assert;

/** For tests that give each node its schedule in code, and break its way to the store. */
abstract class ScriptedTest extends ClusterTest {

    static final Instant TWO_AM = Instant.parse("2026-01-05T02:00:00Z");
    static final LockSpec JOB = LockSpec.named("job");
    static final String NIGHTLY = "0 0 2 * * *";

    /** A node with a link of its own, whose scheduler swallows what jobs throw, as a real one does. */
    TestCluster.Node prepare(Class<?>... beans) {
        TestCluster.Node node = cluster.prepare(beans);
        node.scheduler.decorator = task -> TaskUtils.decorateTaskWithErrorHandler(task, failure -> {}, true);
        return node.withProvider(node.link);
    }

    TestCluster.Node node(Class<?>... beans) {
        return prepare(beans).start();
    }

    static JobHandle schedule(TestCluster.Node node, LockSpec spec, String cron, Runnable task) {
        return node.bean(ExclusiveScheduler.class).schedule(spec, new CronTrigger(cron, ZoneOffset.UTC), task);
    }

    void runUntil(Duration afterTwo) {
        cluster.runUntil(TWO_AM.plus(afterTwo));
    }

    List<Integer> attempts() {
        return runs.all.stream().map(Runs.Entry::attempt).toList();
    }

    void failAtFirst() {
        runs.note();
        Assert.state(Lease.current().attempt() != 1, "The bank is closed");
    }

    void setState(String lock, String state) {
        LockRecord record = cluster.record(lock);
        assertThat(cluster.store.replace(record, record.withState(state))).isTrue();
    }
}
