package io.exclusiveschedule.compatibility;

import io.exclusiveschedule.test.server.RedisServer;
import io.exclusiveschedule.test.server.SqlServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The command that starts the application with exactly what Maven resolved for it at run time. */
final class Launch {
    private final Set<String> classPath = new LinkedHashSet<>();
    private final List<String> options = new ArrayList<>(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    private String javaHome = System.getProperty("java.home");

    static Launch on(String... backends) throws IOException {
        Launch launch = new Launch();
        for (String backend : backends) {
            launch.classPath.addAll(classPathOf("on-" + backend));
        }
        return launch;
    }

    static List<String> classPathOf(String module) throws IOException {
        Path target = Path.of("..", module, "target");
        String dependencies = Files.readString(target.resolve("class-path.txt"));
        return List.of((target.resolve("classes") + File.pathSeparator + dependencies).split(File.pathSeparator));
    }

    List<String> jars() {
        return classPath.stream()
                .map(entry -> Path.of(entry).getFileName().toString())
                .filter(name -> name.endsWith(".jar"))
                .toList();
    }

    Launch with(SqlServer database) {
        return set("spring.datasource.url", database.jdbcUrl())
                .set("spring.datasource.username", database.username())
                .set("spring.datasource.password", database.password())
                .set("exclusive-schedule.jdbc.initialize-schema", "always");
    }

    Launch with(RedisServer redis) {
        return set("spring.data.redis.url", "redis://" + redis.address());
    }

    Launch set(String property, String value) {
        return option("-D" + property + "=" + value);
    }

    Launch option(String option) {
        options.add(option);
        return this;
    }

    Launch javaHome(String home) {
        javaHome = home;
        return this;
    }

    Node start() throws IOException {
        List<String> command =
                new ArrayList<>(List.of(Path.of(javaHome, "bin", "java").toString()));
        command.addAll(options);
        command.addAll(List.of(
                "-cp", String.join(File.pathSeparator, classPath), getClass().getPackageName() + ".Application"));
        return new Node(command);
    }
}
