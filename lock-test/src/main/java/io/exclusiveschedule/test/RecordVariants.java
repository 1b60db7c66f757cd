package io.exclusiveschedule.test;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRecord.LeasePart;
import io.exclusiveschedule.LockRecord.SchedulePart;
import io.exclusiveschedule.Outcome;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Records that differ from a given one in a single field, by as little as the field allows. */
final class RecordVariants {

    private static final Set<String> NULLABLE =
            Set.of("finishedAt", "outcome", "succeededAt", "catchUpAfter", "schedule", "state", "progress");

    private RecordVariants() {}

    /** A finished run with every field set, and no two times alike. */
    static LockRecord filled(String name, String job, Instant start) {
        long token = start.toEpochMilli() * 1_000 + 457;
        LeasePart lease = new LeasePart(
                token,
                "owner-1",
                "nœud 'a' \"1\" \\ 節点🙂",
                start,
                start.plusMillis(11),
                start.plusMillis(22),
                start.plusMillis(33),
                Outcome.FAILED,
                start.minusMillis(44));
        SchedulePart schedule = new SchedulePart(
                start.minusMillis(555), token - 2, "node-t", start.minusMillis(66), start.minusMillis(55), 2);
        return new LockRecord(name, job, lease, schedule, false, false, start.minusMillis(77), "a=b&c='d'", "3 of 7");
    }

    /**
     * By the name of the field, with "no" before it where the value was taken away and "tick" where it is the schedule
     * part's. The record's name and job never vary.
     */
    static Map<String, LockRecord> of(LockRecord record) {
        Map<String, LockRecord> variants = new LinkedHashMap<>();
        vary(record, "", Function.identity(), variants);
        vary(requireNonNull(record.lease()), "", lease -> with(record, "lease", lease), variants);
        vary(requireNonNull(record.schedule()), "tick ", schedule -> with(record, "schedule", schedule), variants);
        return variants;
    }

    static <R extends Record> R with(R part, String field, @Nullable Object value) {
        RecordComponent[] fields = part.getClass().getRecordComponents();
        Object[] values = Arrays.stream(fields)
                .map(each -> each.getName().equals(field) ? value : valueOf(part, each))
                .toArray();
        try {
            @SuppressWarnings("unchecked")
            R changed = (R) part.getClass()
                    .getConstructor(
                            Arrays.stream(fields).map(RecordComponent::getType).toArray(Class<?>[]::new))
                    .newInstance(values);
            return changed;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static <R extends Record> void vary(
            R part, String label, Function<R, LockRecord> whole, Map<String, LockRecord> variants) {
        for (RecordComponent field : part.getClass().getRecordComponents()) {
            String name = field.getName();
            Object value = valueOf(part, field);
            if (value == null || name.equals("name") || name.equals("job")) {
                continue;
            }
            if (!(value instanceof Record)) {
                variants.put(label + name, whole.apply(with(part, name, neighbour(value))));
            }
            if (NULLABLE.contains(name)) {
                variants.put("no " + label + name, whole.apply(with(part, name, null)));
            }
        }
    }

    private static Object neighbour(Object value) {
        if (value instanceof Instant time) {
            return time.plusMillis(1);
        } else if (value instanceof Long number) {
            return number + 1;
        } else if (value instanceof Integer number) {
            return number + 1;
        } else if (value instanceof Boolean flag) {
            return !flag;
        } else if (value instanceof String text) {
            return text.toUpperCase(Locale.ROOT);
        }
        return value == Outcome.STOPPED ? Outcome.FAILED : Outcome.STOPPED;
    }

    private static @Nullable Object valueOf(Record part, RecordComponent field) {
        try {
            return field.getAccessor().invoke(part);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
