package io.exclusiveschedule.spring;

import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.RunListener;
import io.exclusiveschedule.internal.lease.ManualWorkers;
import io.exclusiveschedule.internal.lease.Workers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.MapPropertySource;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.SchedulingConfigurer;

/** Application contexts on one in-memory store, in simulated time. Scheduled tasks run on the test's thread. */
final class TestCluster implements AutoCloseable {

    static final Instant START = Instant.parse("2026-01-05T00:00:00.500Z");

    private final ManualWorkers timers = new ManualWorkers(START, 1);
    final Time time = new Time();
    final InMemoryLockProvider store = new InMemoryLockProvider(time::get);
    final BareNode bare = new BareNode(store);
    final Runs runs = new Runs(this);
    final List<RunEvent> events = new CopyOnWriteArrayList<>();
    private final List<Node> nodes = new ArrayList<>();

    Node node(Class<?>... beans) {
        return prepare(beans).start();
    }

    Node prepare(Class<?>... beans) {
        Node node = new Node(beans);
        nodes.add(node);
        return node;
    }

    void pass(Duration duration) {
        timers.freeze(duration);
    }

    /** Runs every node's tasks in the order in which they fall due. */
    void runFor(Duration duration) {
        runUntil(time.get().plus(duration));
    }

    void runUntil(Instant end) {
        while (true) {
            Optional<ManualScheduler.Entry> next = nodes.stream()
                    .flatMap(node -> node.scheduler.next().stream())
                    .min(Comparator.comparing(ManualScheduler.Entry::due))
                    .filter(entry -> !entry.due().isAfter(end));
            if (timers.runNext(next.map(ManualScheduler.Entry::due).orElse(end))) {
                continue;
            }
            if (next.isEmpty()) {
                return;
            }
            next.get().fire();
        }
    }

    LockRecord record(String name) {
        return store.read(List.of(name)).records().get(name);
    }

    boolean isHeld(String name) {
        return record(name) != null && record(name).isHeld(time.get());
    }

    Outcome outcome(String name) {
        return record(name).lease().outcome();
    }

    <T> List<T> events(Class<T> kind) {
        return events.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    @Override
    public void close() {
        nodes.forEach(Node::stop);
    }

    /** The true time, which is also the store's. Setting it runs nothing. */
    final class Time {

        Instant get() {
            return timers.instant();
        }

        void set(Instant instant) {
            timers.freeze(Duration.between(get(), instant));
        }
    }

    final class Node {

        final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        /** In use only if it is given as the provider. */
        final CountingStore link = new CountingStore(store);

        final ManualScheduler scheduler = new ManualScheduler(time::get);
        private final ManualWorkers workers = new ManualWorkers(timers);
        private final Map<String, Object> properties =
                new HashMap<>(Map.of("exclusive-schedule.shutdown-timeout", "0"));
        private final Class<?>[] beans;
        private LockProvider provider = store;
        private TaskScheduler taskScheduler = scheduler;

        private Node(Class<?>[] beans) {
            this.beans = beans;
        }

        Node with(String property, String value) {
            properties.put(property, value);
            return this;
        }

        Node withClockOff(Duration offset) {
            scheduler.offset = offset;
            return this;
        }

        Node withProvider(LockProvider provider) {
            this.provider = provider;
            return this;
        }

        Node withScheduler(TaskScheduler taskScheduler) {
            this.taskScheduler = taskScheduler;
            return this;
        }

        Node start() {
            context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("test", properties));
            if (provider != null) {
                context.registerBean("store", LockProvider.class, () -> provider);
            }
            context.registerBean("taskScheduler", TaskScheduler.class, () -> taskScheduler);
            context.registerBean(Runs.class, () -> runs);
            context.registerBean(RunListener.class, () -> events::add);
            if (taskScheduler.equals(scheduler)) {
                context.registerBean(Workers.class, () -> workers);
            }
            if (taskScheduler.equals(scheduler) && !context.containsBeanDefinition("other")) {
                // Spring's router would count initial delays on the system clock.
                context.registerBean(
                        "simulatedTime",
                        SchedulingConfigurer.class,
                        () -> registrar -> registrar.setScheduler(scheduler));
            }
            context.register(PlainSpring.class);
            Arrays.stream(beans).forEach(context::register);
            context.refresh();
            return this;
        }

        <T> T bean(Class<T> type) {
            return context.getBean(type);
        }

        void stop() {
            context.close();
            scheduler.clear();
            workers.shutdown();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableScheduling
    @EnableExclusiveSchedule
    static class PlainSpring {}
}
