package io.exclusiveschedule.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.runner.IterationType;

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
    private List<T> warmUpRound;
    private int warmUpTurn;
    private int turn;

    abstract T prepare(Contender contender, Clients clients);

    /** Those with the most code to compile have a second turn. The others share much of theirs, or have little. */
    static List<Contender> warmUpRound(Workload workload, List<Contender> lineUp) {
        List<Contender> round = new ArrayList<>(lineUp);
        if (workload != Workload.RENEWAL && lineUp.contains(Contender.SHEDLOCK)) {
            Stream.of(Contender.OURS, Contender.OURS_SCHEDULED, Contender.SHEDLOCK)
                    .filter(lineUp::contains)
                    .forEach(round::add);
        }
        return round;
    }

    @Setup(Level.Trial)
    public void connect() {
        Site site = Json.MAPPER.readValue(Path.of(siteFile), Site.class);
        clients = new Clients(site);
        List<Contender> lineUp = Workload.valueOf(workload).lineUp(site.store());
        for (Contender contender : lineUp) {
            contenders.add(prepare(contender, clients));
        }
        warmUpRound = warmUpRound(Workload.valueOf(workload), lineUp).stream()
                .map(contender -> contenders.get(lineUp.indexOf(contender)))
                .toList();
    }

    @Setup(Level.Iteration)
    public void nextTurn(IterationParams iteration) {
        current = iteration.getType() == IterationType.WARMUP
                ? warmUpRound.get(warmUpTurn++ % warmUpRound.size())
                : contenders.get(turn++ % contenders.size());
    }

    @TearDown(Level.Trial)
    public void disconnect() {
        clients.close();
    }
}
