package io.exclusiveschedule.spring.internal.settings;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Gathers what is wrong with the set-up, so that start-up can report all of it at once. */
public final class Problems {

    private final Set<String> found = Collections.synchronizedSet(new LinkedHashSet<>());
    private volatile boolean startedUp;

    public void add(String problem) {
        addAll(List.of(problem));
    }

    /** After start-up, a problem fails the lazy bean that brought it. */
    public void addAll(List<String> problems) {
        if (startedUp && !problems.isEmpty()) {
            throw new SetUpException(problems);
        }
        found.addAll(problems);
    }

    public void endStartUp() {
        if (!found.isEmpty()) {
            throw new SetUpException(List.copyOf(found));
        }
        startedUp = true;
    }
}
