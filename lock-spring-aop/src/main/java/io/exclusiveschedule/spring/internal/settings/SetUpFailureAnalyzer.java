package io.exclusiveschedule.spring.internal.settings;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Shows set-up problems in Boot's failure report instead of a stack trace. */
public final class SetUpFailureAnalyzer extends AbstractFailureAnalyzer<SetUpException> {

    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, SetUpException cause) {
        return new FailureAnalysis(
                cause.getMessage(),
                "Apply the cure given with each problem. The application was stopped so that no job runs unlocked.",
                cause);
    }
}
