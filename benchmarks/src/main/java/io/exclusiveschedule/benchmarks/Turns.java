package io.exclusiveschedule.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * The base of the JMH benchmarks. A store's contenders share one JVM and take the iterations in turn, so a disk or a
 * neighbour that slows down for a while slows them all, and the ratios stand.
 */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public abstract class Turns<T> {

    @Param("")
    public String siteFile;

    @Param("")
    public String workload;

    T current;

    private final List<T> contenders = new ArrayList<>();
    private Clients clients;
    private int turn;

    abstract T prepare(Contender contender, Clients clients);

    @Setup(Level.Trial)
    public void connect() {
        Site site = Json.MAPPER.readValue(Path.of(siteFile), Site.class);
        clients = new Clients(site);
        for (Contender contender : Workload.valueOf(workload).lineUp(site.store())) {
            contenders.add(prepare(contender, clients));
        }
    }

    @Setup(Level.Iteration)
    public void nextTurn() {
        current = contenders.get(turn++ % contenders.size());
    }

    @TearDown(Level.Trial)
    public void disconnect() {
        clients.close();
    }
}
