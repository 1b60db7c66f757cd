package io.exclusiveschedule.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;

/** The program behind {@code scripts/bench}. It exits with 1 if a measurement failed, and with 2 on bad input. */
public final class Bench {

    private Bench() {}

    public static void main(String[] words) throws IOException, InterruptedException {
        PrintStream console = new PrintStream(System.out, true, UTF_8);
        if (List.of(words).contains("--help") || List.of(words).contains("-h")) {
            console.print(Arguments.USAGE);
            return;
        }
        Path root = Path.of(System.getProperty("bench.root", "."));
        try {
            Arguments arguments = Arguments.parse(List.of(words), root.resolve("benchmarks/target/results"));
            installServers(arguments, root);
            System.exit(run(arguments, console).failures().isEmpty() ? 0 : 1);
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
    }

    static Report run(Arguments arguments, PrintStream console) {
        Path out = arguments.out();
        Report report = Report.empty(arguments.plan());
        if (arguments.addresses().isEmpty()) {
            earlier(out).ifPresent(earlier -> report.keep(earlier, arguments.workloads(), arguments.stores()));
        }
        console.println("A " + report.plan().name() + " run on " + report.machine());
        try (PrintStream log = openLog(out);
                Servers servers = new Servers(arguments.addresses())) {
            List<Workspace> workspaces = new ArrayList<>();
            for (Store store : arguments.stores()) {
                Workspace workspace = servers.open(store);
                workspaces.add(workspace);
                report.servers().put(store, workspace.server);
                console.println(store.title + ": " + workspace.server);
            }
            new Steps(arguments.workloads(), workspaces, report, log).run(console, () -> save(report, out));
        }
        console.println(Details.of(report));
        console.println(Summary.of(report));
        if (report.plan().equals(Plan.QUICK)) {
            console.println("A quick run ends before the JIT has settled, which flatters us beside ShedLock.");
        }
        report.failures().forEach(failure -> console.println("FAILED " + failure));
        console.println("results.json, results.md, details.md, chart.svg and run.log are in " + out);
        return report;
    }

    private static Optional<Report> earlier(Path out) {
        try {
            return Optional.of(Json.MAPPER.readValue(out.resolve("results.json"), Report.class));
        } catch (JacksonException missingOrOfAnotherFormat) {
            return Optional.empty();
        }
    }

    private static void save(Report report, Path out) {
        try {
            Files.writeString(out.resolve("results.md"), Summary.of(report));
            Files.writeString(out.resolve("details.md"), Details.of(report));
            Files.writeString(out.resolve("chart.svg"), Chart.of(report));
            Json.MAPPER.writeValue(out.resolve("results.json"), report);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static PrintStream openLog(Path out) {
        try {
            return new PrintStream(
                    Files.createDirectories(out).resolve("run.log").toFile(), UTF_8);
        } catch (IOException e) {
            throw new IllegalArgumentException("Cannot write to " + out + " (" + e + "): give --out a folder", e);
        }
    }

    private static void installServers(Arguments arguments, Path root) throws IOException, InterruptedException {
        List<String> command =
                new ArrayList<>(List.of(root.resolve("scripts/install-servers").toString()));
        Stream.of(Store.POSTGRESQL, Store.MARIADB, Store.REDIS, Store.MONGODB)
                .filter(store -> arguments.stores().contains(store)
                        && !arguments.addresses().containsKey(store))
                .forEach(store -> command.add(store.name().toLowerCase(Locale.ROOT)));
        if (command.size() > 1
                && new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
            throw new IllegalArgumentException(
                    "A server is missing: install it, give its address, or leave it out with --only");
        }
    }
}
