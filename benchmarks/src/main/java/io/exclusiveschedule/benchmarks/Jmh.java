package io.exclusiveschedule.benchmarks;

import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.ListStatistics;

/** Runs one JMH benchmark on one store, and deals its iterations back to the contenders whose turns they were. */
final class Jmh {

    private Jmh() {}

    static List<Timing> measure(Plan plan, Workload workload, int leases, Site site, PrintStream log)
            throws IOException, RunnerException {
        List<Contender> lineUp = workload.lineUp(site.store());
        boolean once = workload == Workload.RENEWAL;
        // The aspect is all code, and has no other contender to warm it up.
        int warmUpRounds = once
                ? plan.renewalWarmUpRounds(site.store(), leases)
                : plan.warmUpRounds() * (workload == Workload.ASPECT ? 2 : 1);
        int warmUpTurns = warmUpRounds * Turns.warmUpRound(workload, lineUp).size();
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(benchmark(workload).getName())
                .param("siteFile", Json.toPrivateFile(site).toString())
                .param("workload", workload.name())
                .param("leases", String.valueOf(leases))
                .mode(once ? Mode.SingleShotTime : Mode.Throughput)
                .timeUnit(TimeUnit.MICROSECONDS)
                .warmupIterations(warmUpTurns)
                .warmupTime(TimeValue.milliseconds(plan.turn().toMillis()))
                .measurementIterations(
                        (once ? plan.renewalRounds(site.store(), leases) : plan.rounds()) * lineUp.size())
                .measurementTime(TimeValue.milliseconds(plan.turn().toMillis()))
                .addProfiler(GCProfiler.class)
                .forks(plan.forked() ? 1 : 0)
                .jvmArgs(Plan.JVM_OPTIONS.toArray(String[]::new))
                .shouldFailOnError(true);
        List<IterationResult> iterations = new Runner(
                        options.build(), OutputFormatFactory.createFormatInstance(log, VerboseMode.NORMAL))
                .runSingle().getBenchmarkResults().stream()
                        .flatMap(fork -> fork.getIterationResults().stream())
                        .toList();

        List<Timing> timings = new ArrayList<>();
        for (Contender contender : lineUp) {
            List<IterationResult> turns = IntStream.iterate(
                            lineUp.indexOf(contender), i -> i < iterations.size(), i -> i + lineUp.size())
                    .mapToObj(iterations::get)
                    .toList();
            List<Double> micros = turns.stream()
                    .map(turn -> once ? score(turn) : 1 / score(turn))
                    .toList();
            ListStatistics statistics = new ListStatistics();
            micros.forEach(statistics::addValue);
            Double wonShare = workload == Workload.CONTENTION
                    ? turns.stream().collect(Collectors.averagingDouble(turn -> score(turn, "won") / score(turn)))
                    : null;
            double bytes =
                    turns.stream().collect(Collectors.averagingDouble(turn -> score(turn, "gc.alloc.rate.norm")));
            timings.add(new Timing(
                    workload,
                    leases,
                    site.store(),
                    contender,
                    statistics.getMean(),
                    statistics.getMeanErrorAt(0.95),
                    bytes,
                    wonShare,
                    micros));
        }
        return timings;
    }

    private static Class<?> benchmark(Workload workload) {
        return switch (workload) {
            case CYCLE, ASPECT -> CycleBenchmark.class;
            case REFUSAL -> RefusalBenchmark.class;
            case CONTENTION -> ContentionBenchmark.class;
            case RENEWAL -> RenewalBenchmark.class;
            default -> throw new IllegalArgumentException(workload + " is not timed");
        };
    }

    private static double score(IterationResult turn) {
        return turn.getPrimaryResult().getScore();
    }

    // JMH leaves out an allocation rate that it could not measure.
    private static double score(IterationResult turn, String label) {
        Result<?> result = turn.getSecondaryResults().get(label);
        return result == null ? Double.NaN : result.getScore();
    }
}
