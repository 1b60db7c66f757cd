package io.exclusiveschedule.rules;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The Java names that the manual shows, in its examples or in code type. A type is shown if it is named, or if a shown
 * member takes or gives it. A member is shown if it is named and its type is shown. Names are matched as plain words, which
 * errs on the side of freezing too much.
 */
final class ShownNames {

    /** The architecture page is for those who write a provider, which is the one program that a release may break. */
    private static final Set<String> NOT_THE_MANUAL = Set.of("architecture.md", "benchmarks.md", "drills.md");

    /** For the same reason, these are not frozen even where the manual names them. */
    private static final Pattern SPI =
            Pattern.compile("Claim|Fence|L(ibrary|ockAdmin|ockRequest).*|Record(Op|LockP).*|test\\..*");

    private final String code;
    private final Set<String> words;

    ShownNames(String manual) {
        code = String.join("\n", Repository.matches("(?s)(```java\n.*?```|(?<!`)`[^`\n]+`)", manual));
        words = Set.copyOf(Repository.matches("(\\w+)", code));
    }

    static ShownNames inManualAt(Path root) {
        return new ShownNames(
                Stream.concat(Stream.of(root.resolve("README.md")), Repository.filesUnder(root.resolve("docs")))
                        .filter(page -> page.toString().endsWith(".md"))
                        .filter(page -> NOT_THE_MANUAL.stream().noneMatch(page::endsWith))
                        .map(Repository::text)
                        .collect(joining("\n")));
    }

    /** The part of the API that a program which follows the manual can rely on. */
    Api of(Api whole) {
        Api shown = new Api(new TreeMap<>());
        whole.entries().keySet().stream()
                .filter(entry -> !entry.contains("#") && isNamed(entry))
                .forEach(type -> add(type, whole, shown));
        return shown;
    }

    private void add(String type, Api whole, Api shown) {
        Set<String> ofType = whole.entries().get(type);
        if (ofType == null || SPI.matcher(type).matches() || shown.entries().putIfAbsent(type, ofType) != null) {
            return;
        }
        if (type.equals("LockProvider")) {
            // The manual has users pick one and pass it on. Its methods are the SPI.
            shown.entries().put(type, new TreeSet<>(Set.of("interface", "public")));
            return;
        }
        if (!code.contains("new " + simpleName(type))) {
            // Whether it is a record or an abstract class matters only to those who make one.
            shown.entries()
                    .put(
                            type,
                            ofType.stream()
                                    .filter(not(Set.of("concrete", "class", "record", "a Record")::contains))
                                    .collect(toCollection(TreeSet::new)));
        }
        if (ofType.contains("a LockProvider")) {
            shown.entries().put(type, new TreeSet<>(Set.of("a LockProvider", "public")));
        }
        whole.entries().subMap(type + "#", type + "$").forEach((member, traits) -> {
            String signature = member.substring(type.length() + 1).replaceFirst("^static ", "");
            String name = signature.replaceFirst("\\W.*", "");
            boolean toBeWritten = traits.contains("overridable") && !traits.contains("implemented");
            boolean ofSpi = ofType.contains("a LockProvider") && !member.contains("#static ") && !name.equals("new");
            if (!ofSpi
                    && (toBeWritten
                            || (name.equals("new")
                                    ? code.contains("new " + simpleName(type))
                                    : words.contains(name)))) {
                shown.entries().put(member, traits);
                Repository.matches("([\\w.$]+)", signature).forEach(used -> add(used, whole, shown));
            }
        });
    }

    private boolean isNamed(String type) {
        return words.containsAll(List.of(simpleName(type).split("\\.", -1)));
    }

    private static String simpleName(String type) {
        return type.substring(type.lastIndexOf('.') + 1).replace('$', '.');
    }
}
