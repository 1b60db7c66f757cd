package io.exclusiveschedule.drills;

import io.exclusiveschedule.drills.node.Sabotage;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command line of {@code scripts/drill}. */
record Options(
        Set<Backend> backends, long seed, int faults, int clusters, Set<Variant> variants, Set<Sabotage> sabotage) {

    static final String USAGE =
            "Usage: scripts/drill [--faults N] [--clusters N] [--seed N] [--overlap] [--mixed] [--clock-steps] [--tls] [--break "
                    + choices(Sabotage.class) + "]... [" + choices(Backend.class) + "]...";

    private static final int MOST_FAULTS = 10_000;
    private static final int MOST_CLUSTERS = 8;

    /** Refuses a bad word with an {@link IllegalArgumentException} that gives the cure. */
    static Options parse(String... args) {
        Set<Backend> backends = EnumSet.noneOf(Backend.class);
        Set<Variant> variants = EnumSet.noneOf(Variant.class);
        Set<Sabotage> sabotage = EnumSet.noneOf(Sabotage.class);
        long seed = ThreadLocalRandom.current().nextInt(1_000_000);
        long faults = 12;
        long clusters = 1;
        Iterator<String> words = Stream.of(args)
                .flatMap(arg -> Stream.of(arg.split("=", 2)))
                .map(word -> word.strip().toLowerCase(Locale.ROOT).replace('_', '-'))
                .iterator();
        while (words.hasNext()) {
            String word = words.next();
            switch (word) {
                case "--seed" -> seed = number(word, valueOf(word, words));
                case "--faults" -> faults = number(word, valueOf(word, words));
                case "--clusters" -> clusters = number(word, valueOf(word, words));
                case "--overlap" -> variants.add(Variant.OVERLAP);
                case "--tls" -> variants.add(Variant.TLS);
                case "--mixed" -> variants.add(Variant.MIXED);
                case "--clock-steps" -> variants.add(Variant.CLOCK_STEPS);
                case "--break" -> sabotage.add(choice(Sabotage.class, valueOf(word, words), "thing to break"));
                default -> backends.add(choice(Backend.class, word, "backend or option"));
            }
        }
        if (faults < 0 || faults > MOST_FAULTS) {
            throw new IllegalArgumentException("--faults is " + faults + ": use 0 to " + MOST_FAULTS);
        }
        if (clusters < 1 || clusters > MOST_CLUSTERS) {
            throw new IllegalArgumentException("--clusters is " + clusters + ": use 1 to " + MOST_CLUSTERS);
        }
        if (variants.containsAll(Set.of(Variant.MIXED, Variant.TLS))) {
            throw new IllegalArgumentException("The released nodes have no TLS: use --mixed or --tls");
        }
        if (backends.isEmpty()) {
            Stream.of(Backend.values())
                    .filter(backend -> !backend.failsOver() && variants.stream().allMatch(backend::has))
                    .forEach(backends::add);
        }
        for (Variant variant : variants) {
            for (Backend backend : backends) {
                if (!backend.has(variant)) {
                    throw new IllegalArgumentException(spelling(backend) + " cannot be drilled with --"
                            + spelling(variant) + ": drill it by itself");
                }
            }
        }
        return new Options(backends, seed, (int) faults, (int) clusters, variants, sabotage);
    }

    static String spelling(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static String valueOf(String option, Iterator<String> words) {
        if (!words.hasNext()) {
            throw new IllegalArgumentException(option + " needs a value");
        }
        return words.next();
    }

    private static long number(String option, String value) {
        try {
            return Long.parseLong(value);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(option + " is \"" + value + "\": use a whole number", e);
        }
    }

    private static <E extends Enum<E>> E choice(Class<E> type, String word, String what) {
        return Stream.of(type.getEnumConstants())
                .filter(constant -> spelling(constant).equals(word))
                .findAny()
                .orElseThrow(() ->
                        new IllegalArgumentException("\"" + word + "\" is no " + what + ": use " + choices(type)));
    }

    private static String choices(Class<? extends Enum<?>> type) {
        return Stream.of(type.getEnumConstants()).map(Options::spelling).collect(Collectors.joining("|"));
    }
}
