package io.exclusiveschedule.internal.record;

import java.time.Instant;

/** Two ticks that ran, with cron ticks between them that did not. */
public record Gap(Instant after, Instant before) {

    static Gap parse(String text) {
        String[] times = text.split("-", 2);
        return new Gap(Instant.ofEpochMilli(Long.parseLong(times[0])), Instant.ofEpochMilli(Long.parseLong(times[1])));
    }

    String text() {
        return after.toEpochMilli() + "-" + before.toEpochMilli();
    }
}
