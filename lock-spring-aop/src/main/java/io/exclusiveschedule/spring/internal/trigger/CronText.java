package io.exclusiveschedule.spring.internal.trigger;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.TriggerContext;
import org.springframework.scheduling.support.CronTrigger;

/** A cron expression and its zone as a table has them. They are read only when needed, so that a bad one fails alone. */
public record CronText(
        @Nullable String expression, @Nullable String zone) implements Trigger {

    /** Any other trigger is returned as it is. */
    static Trigger parsed(Trigger trigger) {
        return trigger instanceof CronText text ? text.parse() : trigger;
    }

    @Override
    public @Nullable Instant nextExecution(TriggerContext context) {
        return parse().nextExecution(context);
    }

    private CronTrigger parse() {
        try {
            return new CronTrigger(
                    requireNonNull(expression, "It is null").strip(),
                    ZoneId.of(requireNonNull(zone, "The zone is null").strip()));
        } catch (RuntimeException invalid) {
            throw new IllegalArgumentException(
                    "The cron expression \"" + expression + "\" in the zone \"" + zone + "\" cannot be read: "
                            + invalid.getMessage() + ". Write six fields, like \"0 0 6 * * *\", and a zone like"
                            + " \"Europe/Berlin\"",
                    invalid);
        }
    }
}
