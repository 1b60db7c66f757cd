package io.exclusiveschedule.internal.record;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The times that a cron expression names on the clocks of one zone. Each gives one tick: a time that the clocks repeat
 * at its first occurrence, and those that they skip at the change.
 *
 * @param zone asked each time, since a trigger without one learns it from its scheduler
 * @param next gives the first local time after another, or null if there is none
 */
public record WallClock(
        String expression, Supplier<ZoneId> zone, Function<LocalDateTime, @Nullable LocalDateTime> next) {

    @Nullable
    Instant firstAfter(Instant time) {
        LocalDateTime local = next.apply(LocalDateTime.ofInstant(time, zone.get()));
        while (local != null && !instantOf(local).isAfter(time)) {
            local = next.apply(local);
        }
        return local == null ? null : instantOf(local);
    }

    Instant instantOf(LocalDateTime local) {
        ZoneOffsetTransition change = zone.get().getRules().getTransition(local);
        return change != null && change.isGap()
                ? change.getInstant()
                : local.atZone(zone.get()).toInstant();
    }
}
