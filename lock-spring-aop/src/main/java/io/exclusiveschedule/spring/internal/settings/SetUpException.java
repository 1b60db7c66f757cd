package io.exclusiveschedule.spring.internal.settings;

import java.util.List;
import java.util.stream.Collectors;

/** Jobs cannot be guarded as they are declared. */
public final class SetUpException extends IllegalStateException {

    private static final long serialVersionUID = 1L;

    public SetUpException(List<String> problems) {
        super(problems.stream()
                .map(problem -> "\n  - " + problem)
                .collect(Collectors.joining("", "@ExclusiveSchedule cannot guard the jobs as they are set up:", "")));
    }
}
