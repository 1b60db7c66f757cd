package io.exclusiveschedule.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a measurement that is too long for JMH, in a JVM of its own so that the heap and the threads are that backend's. */
public final class Endurance {

    private static final String FAILED = "FAILED: ";

    private Endurance() {}

    record Order(Plan plan, Workload workload, Contender backend, Site site) {}

    /** Replaces the order in the given file with its result. */
    public static void main(String[] arguments) throws InterruptedException {
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.err.println(FAILED + String.valueOf(failure.getMessage()).replaceAll("\\R", " "));
            System.exit(1);
        });
        Path file = Path.of(arguments[0]);
        Order order = Json.MAPPER.readValue(file, Order.class);
        Json.MAPPER.writeValue(file, carryOut(order, new Clients(order.site)));
        System.exit(0);
    }

    static <T> T measure(Order order, Class<T> result, PrintStream log) throws IOException, InterruptedException {
        if (!order.plan.forked()) {
            try (Clients clients = new Clients(order.site)) {
                return result.cast(carryOut(order, clients));
            }
        }
        Path file = Json.toPrivateFile(order);
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(Plan.JVM_OPTIONS);
        command.addAll(
                List.of("-cp", System.getProperty("java.class.path"), Endurance.class.getName(), file.toString()));
        Process fork = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(fork.getInputStream().readAllBytes(), UTF_8);
        log.print(output);
        String reason = output.lines()
                .filter(line -> line.startsWith(FAILED))
                .findFirst()
                .map(line -> line.substring(FAILED.length()))
                .orElse("see run.log");
        Checks.that(
                fork.waitFor() == 0, "the JVM of " + order.backend.title + " on " + order.site + " failed: " + reason);
        return Json.MAPPER.readValue(file, result);
    }

    private static Object carryOut(Order order, Clients clients) throws InterruptedException {
        Plan plan = order.plan;
        return switch (order.workload) {
            case HOLD -> Hold.measure(plan, order.backend, clients);
            case LIMIT -> Limit.measure(plan, order.backend, clients);
            case KEYS -> array(new Keys(plan, clients).rate());
            case SCALE -> array(new Keys(plan, clients).scale());
            case RECEIPTS -> array(ExactlyOnce.measure(plan, clients));
            case CALLS -> array(CronCalls.measure(plan, clients));
            case BACKLOG -> array(Backlog.measure(plan, clients));
            case PROGRESS -> array(ProgressCost.measure(plan, clients));
            case HISTORY -> array(HistoryCost.measure(plan, clients));
            case VIRTUAL -> array(VirtualYear.measure());
            default -> throw new IllegalArgumentException(order.workload + " is timed by JMH");
        };
    }

    private static Finding[] array(List<Finding> findings) {
        return findings.toArray(Finding[]::new);
    }
}
