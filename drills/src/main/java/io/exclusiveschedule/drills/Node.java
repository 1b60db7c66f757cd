package io.exclusiveschedule.drills;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Order;
import io.exclusiveschedule.test.server.FaultyLink;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** The driver's hold on one node's JVM. */
final class Node {

    final String name;
    final FaultyLink link;
    final boolean runsReleasedJars;

    private final Journal journal;
    private final Path log;
    private final Process process;
    private final Thread reader;
    private volatile boolean up;
    private volatile boolean ended;

    Node(String name, boolean runsReleasedJars, FaultyLink link, List<String> command, Journal journal, Path log)
            throws IOException {
        this.name = name;
        this.runsReleasedJars = runsReleasedJars;
        this.link = link;
        this.journal = journal;
        this.log = log;
        process = new ProcessBuilder(command).redirectError(log.toFile()).start();
        reader = new Thread(this::readEvents, "events-" + name);
        reader.start();
    }

    private void readEvents() {
        process.inputReader(UTF_8).lines().map(Event::parse).forEach(event -> {
            journal.add(event);
            if (event.kind() == Kind.UP) {
                up = true;
            }
        });
    }

    /** Throws if the node has ended though nobody ended it. */
    boolean isUp() {
        if (!process.isAlive() && !ended) {
            throw new IllegalStateException("Node " + name + " exited with " + process.exitValue() + ": see " + log);
        }
        return up && !ended;
    }

    void skewClock(long millis) throws IOException {
        tell(String.valueOf(millis));
    }

    /** Gives an operator's order, and returns whether the node answered that it was done. */
    boolean order(Order.Action action, Job job) throws IOException, InterruptedException {
        long asked = journal.now();
        String order = action.of(job);
        Predicate<Event> answer = event -> event.kind() == Kind.OBEYED
                && event.node().equals(name)
                && event.subject().equals(order);
        journal.add(name, Kind.ORDERED, order);
        tell(order);
        Pace.await(name + " to answer " + order, () -> journal.hasSince(asked, answer));
        return journal.hasSince(asked, answer.and(event -> event.value() == 1));
    }

    private void tell(String line) throws IOException {
        process.getOutputStream().write((line + "\n").getBytes(UTF_8));
        process.getOutputStream().flush();
    }

    void signal(String signal) throws IOException, InterruptedException {
        if (new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process.pid())
                        .start()
                        .waitFor()
                != 0) {
            throw new IllegalStateException("Could not send SIG" + signal + " to node " + name);
        }
    }

    // Through the handle, because Process.destroy would close the pipe with events still in it.
    void kill() {
        ended = true;
        journal.add(name, Kind.DOWN, "");
        process.toHandle().destroyForcibly();
    }

    void terminate() throws InterruptedException {
        ended = true;
        process.toHandle().destroy();
        awaitExit();
        journal.add(name, Kind.DOWN, "");
    }

    /** Returns once the process has gone and its last event is in the journal. */
    void awaitExit() throws InterruptedException {
        if (!process.waitFor(5, TimeUnit.MINUTES)) {
            throw new IllegalStateException("Node " + name + " did not exit within five minutes: see " + log);
        }
        reader.join();
    }
}
