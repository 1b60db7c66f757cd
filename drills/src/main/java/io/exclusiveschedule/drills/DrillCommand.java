package io.exclusiveschedule.drills;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** {@code scripts/drill}: drills the chosen backends side by side. */
public final class DrillCommand {

    private static final int FAULTS_WORTH_AN_ARCHIVE = 20;

    private DrillCommand() {}

    /** Exits with 0 if no promise was broken, 1 if one was or a drill failed, and 2 for a bad command line. */
    public static void main(String[] args) throws InterruptedException, IOException {
        if (List.of(args).contains("--help")) {
            System.out.println(Options.USAGE);
            return;
        }
        Options options;
        try {
            options = Options.parse(args);
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + "\n" + Options.USAGE);
            System.exit(2);
            return;
        }
        System.exit(drill(options) ? 0 : 1);
    }

    private static boolean drill(Options options) throws InterruptedException, IOException {
        System.out.println("Seed " + options.seed() + ", " + options.faults() + " faults on each cluster");
        Path runs = Path.of("drills", "target", "runs", String.valueOf(options.seed()));
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<Report>> results = new ArrayList<>();
        for (Backend backend : options.backends()) {
            List<Drill> drills = IntStream.range(0, options.clusters())
                    .mapToObj(i -> new Drill(
                            backend,
                            // Each cluster meets other faults, and the first backend's first has the seed as given.
                            options.seed() + results.size() + i,
                            options.faults(),
                            options.variants(),
                            options.sabotage(),
                            runs.resolve(Options.spelling(backend) + "-" + (i + 1)),
                            runs.resolve(Options.spelling(backend) + ".jsa")))
                    .toList();
            Future<?> archive = threads.submit(() -> {
                if (options.faults() >= FAULTS_WORTH_AN_ARCHIVE) {
                    drills.get(0).archiveClasses();
                }
                return null;
            });
            drills.forEach(drill -> results.add(threads.submit(() -> {
                archive.get();
                return run(drill);
            })));
        }
        boolean passed = true;
        List<Report> reports = new ArrayList<>();
        for (Future<Report> result : results) {
            try {
                reports.add(result.get());
                System.out.println("\n" + result.get());
                passed &= result.get().violations().isEmpty();
            } catch (ExecutionException e) {
                System.out.println("\nA drill could not be finished: " + e.getCause());
                passed = false;
            }
        }
        Path table = Files.writeString(Files.createDirectories(runs).resolve("results.md"), Results.table(reports));
        System.out.println("\nThe sums for each backend are in " + table);
        System.out.println(passed ? "PASS: no promise was broken" : "FAIL");
        return passed;
    }

    private static Report run(Drill drill) throws IOException, InterruptedException, SQLException {
        return drill.run(done -> {
            if (done % Math.max(1, drill.faults() / 10) == 0) {
                System.out.println(drill.folder().getFileName() + ": " + done + " of " + drill.faults());
            }
        });
    }
}
