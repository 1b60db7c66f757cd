package io.exclusiveschedule.benchmarks;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.core.filter.Filter;
import ch.qos.logback.core.spi.FilterReply;

/** What a key throws so that it can be retried. */
@SuppressWarnings("serial")
public final class PlannedFailure extends RuntimeException {

    /** Keeps a hundred thousand stack traces out of the log. */
    public static final class Unlogged extends Filter<ILoggingEvent> {
        @Override
        public FilterReply decide(ILoggingEvent event) {
            IThrowableProxy thrown = event.getThrowableProxy();
            boolean planned = thrown != null && thrown.getClassName().equals(PlannedFailure.class.getName());
            return planned ? FilterReply.DENY : FilterReply.NEUTRAL;
        }
    }
}
