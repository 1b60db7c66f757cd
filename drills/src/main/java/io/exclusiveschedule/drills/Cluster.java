package io.exclusiveschedule.drills;

import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.node.DrillNode;
import io.exclusiveschedule.drills.node.Sabotage;
import io.exclusiveschedule.test.server.FaultyLink;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/**
 * Four nodes, so that two can carry on while replacements start. Each has a link of its own to the store. In a mixed
 * cluster the first runs the released jars, and the second is upgraded and rolled back by turns as it is replaced.
 */
final class Cluster implements AutoCloseable {

    static final int SIZE = 4;

    /** Where {@code scripts/drill} builds the release, whose own drill has the application for those nodes. */
    private static final Path RELEASED_DRILL = Path.of("drills/target/f306366/drills/target");

    private final Store store;
    private final Journal journal;
    private final boolean mixed;
    private final Set<Sabotage> sabotage;
    private final Path folder;
    private final Path classArchive;
    private final List<Node> nodes = new CopyOnWriteArrayList<>();
    private int started;

    Cluster(Store store, Journal journal, boolean mixed, Set<Sabotage> sabotage, Path folder, Path classArchive) {
        this.store = store;
        this.journal = journal;
        this.mixed = mixed;
        this.sabotage = sabotage;
        this.folder = folder;
        this.classArchive = classArchive;
        // A node ends with its standard input, except a frozen one.
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Lets one node run, and archive its classes for others, which then start much faster. */
    void archiveClasses() throws IOException, InterruptedException {
        Node pioneer = launch("archive", false, "-XX:ArchiveClassesAtExit=" + classArchive);
        nodes.add(pioneer);
        Pace.await(
                "the first node to run",
                () -> pioneer.isUp() && journal.hasSince(0, event -> event.kind() == Kind.COMMITTED));
        pioneer.terminate();
    }

    void start() throws IOException, InterruptedException {
        for (int lane = 0; lane < SIZE; lane++) {
            nodes.add(launch(lane, mixed && lane < 2));
            if (mixed && lane == 1) {
                // The released jars make the tables and the first records, which the others then upgrade.
                awaitUp(2);
            }
        }
        awaitUp(SIZE);
    }

    /** Kills every node, and starts their successors after that long. */
    void killAllFor(long millis) throws IOException, InterruptedException {
        nodes.forEach(Node::kill);
        Thread.sleep(millis);
        for (Node node : nodes) {
            replace(node);
        }
    }

    List<Node> awaitUp(int least) throws InterruptedException {
        Pace.await(least + " nodes to be up", () -> up().size() >= least);
        return up();
    }

    /** Starts a successor to a node that has been ended, and does not wait for it. */
    void replace(Node gone) throws IOException, InterruptedException {
        gone.awaitExit();
        gone.link.close();
        int lane = nodes.indexOf(gone);
        nodes.set(lane, launch(lane, mixed && (lane == 0 || (lane == 1 && !gone.runsReleasedJars))));
    }

    /** Kills every node, and returns once their last events are in the journal. */
    void end() throws InterruptedException {
        List<Node> last = List.copyOf(nodes);
        close();
        for (Node node : last) {
            node.awaitExit();
        }
    }

    List<Node> up() {
        return nodes.stream().filter(Node::isUp).toList();
    }

    private Node launch(int lane, boolean released) throws IOException {
        String name = Character.toString('a' + lane) + ++started;
        return launch(
                name,
                released,
                Files.exists(classArchive) && !released ? "-XX:SharedArchiveFile=" + classArchive : "-Xshare:auto");
    }

    private Node launch(String name, boolean released, String classSharing) throws IOException {
        FaultyLink link = store.locks.newLink();
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote",
                "-Xms96m",
                "-Xmx192m",
                // The JVM's own messages would get among the events.
                "-Xlog:disable",
                "-XX:+DisplayVMOutputToStderr",
                classSharing,
                "-Ddrill.node=" + name,
                "-Ddrill.clock-offset=" + journal.clockOffset,
                "-Dexclusive-schedule.defaults.lock-at-most-for=" + Job.LEASE + "ms",
                "-Ddrill.sabotage="
                        + sabotage.stream()
                                .filter(any -> !released)
                                .map(Sabotage::name)
                                .collect(Collectors.joining(","))));
        store.propertiesFor(link).forEach(property -> command.add("-D" + property));
        command.addAll(List.of("-cp", released ? releasedClassPath() : NodeClassPath.JARS, DrillNode.class.getName()));
        return new Node(name, released, link, command, journal, folder.resolve(name + ".log"));
    }

    private static String releasedClassPath() throws IOException {
        return RELEASED_DRILL.resolve("drills.jar")
                + File.pathSeparator
                + Files.readString(RELEASED_DRILL.resolve("classpath")).strip();
    }

    @Override
    public void close() {
        for (Node node : nodes) {
            node.kill();
            node.link.close();
        }
        nodes.clear();
    }
}
