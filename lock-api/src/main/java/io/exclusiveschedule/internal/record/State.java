package io.exclusiveschedule.internal.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.temporal.ChronoUnit.MILLIS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A record's facts. Immutable. Its text is that of a URL's query, such as {@code tick=1767578400000&attempt=1}, and the
 * same facts always give the same text. Facts that a later release wrote are kept as they are.
 */
public final class State {

    private static final int MOST_KEPT = 10;

    private static final State EMPTY = new State(new Object[Fact.ALL.size()], List.of());
    private static final Map<String, Fact<?>> BY_NAME =
            Fact.ALL.stream().collect(Collectors.toMap(fact -> fact.name, fact -> fact));

    private final @Nullable Object[] values;
    private final List<String> unknown;

    private State(@Nullable Object[] values, List<String> unknown) {
        this.values = values;
        this.unknown = unknown;
    }

    /** Reads the state of the named lock, or throws {@link UnreadableStateException}. */
    public static State parse(String lock, @Nullable String text) {
        if (text == null) {
            return EMPTY;
        }
        @Nullable Object[] values = EMPTY.values.clone();
        List<String> unknown = new ArrayList<>();
        for (String part : text.split("&", -1)) {
            try {
                int equals = part.indexOf('=');
                Fact<?> fact = BY_NAME.get(part.substring(0, equals));
                if (fact == null) {
                    unknown.add(part);
                } else {
                    values[fact.index] = fact.parse.apply(URLDecoder.decode(part.substring(equals + 1), UTF_8));
                }
            } catch (IllegalArgumentException | IndexOutOfBoundsException | DateTimeException fault) {
                throw new UnreadableStateException(lock, part, fault);
            }
        }
        return new State(values, unknown);
    }

    /** Null if there are no facts. */
    public @Nullable String text() {
        StringJoiner text = new StringJoiner("&");
        for (int i = 0; i < values.length; i++) {
            if (values[i] != null) {
                text.add(print(Fact.ALL.get(i)));
            }
        }
        unknown.forEach(text::add);
        return text.length() == 0 ? null : text.toString();
    }

    // Every claim and release prints its times, which need no encoding.
    private <T> String print(Fact<T> fact) {
        T value = requireNonNull(get(fact));
        String text = fact.print.apply(value);
        return fact.name + "=" + (value instanceof Instant ? text : URLEncoder.encode(text, UTF_8));
    }

    @SuppressWarnings("unchecked") // Only values of the fact's type are put in its place.
    public <T> @Nullable T get(Fact<T> fact) {
        return (T) values[fact.index];
    }

    public boolean has(Fact<?> fact) {
        return get(fact) != null;
    }

    /** 0 if it is absent. */
    public int count(Fact<Integer> fact) {
        return requireNonNullElse(get(fact), 0);
    }

    /** The epoch if it is absent, which is before everything. */
    public Instant time(Fact<Instant> fact) {
        return requireNonNullElse(get(fact), Instant.EPOCH);
    }

    /** Null, false, 0 and an empty list all remove the fact. */
    public <T> State with(Fact<T> fact, @Nullable T value) {
        boolean nothing = value == null || value.equals(false) || value.equals(0) || value.equals(List.of());
        Object kept = nothing ? null : value instanceof Instant time ? time.truncatedTo(MILLIS) : value;
        if (Objects.equals(kept, values[fact.index])) {
            return this;
        }
        @Nullable Object[] changed = values.clone();
        changed[fact.index] = kept;
        return new State(changed, unknown);
    }

    /** Puts a value at the head of a list, of which the latest few are kept. */
    <T> State withLatest(Fact<List<T>> fact, T value) {
        Stream<T> earlier = Stream.ofNullable(get(fact)).flatMap(List::stream);
        return with(
                fact, Stream.concat(Stream.of(value), earlier).limit(MOST_KEPT).toList());
    }

    /** Moves a time forward, and never back. */
    public State withAtLeast(Fact<Instant> fact, @Nullable Instant time) {
        return time != null && time.isAfter(time(fact)) ? with(fact, time) : this;
    }

    /** Without the facts that live no longer than this. */
    State after(Fact.Life ended) {
        @Nullable Object[] kept = values.clone();
        for (Fact<?> fact : Fact.ALL) {
            kept[fact.index] = fact.life.compareTo(ended) <= 0 ? null : kept[fact.index];
        }
        return new State(kept, unknown);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof State state && Arrays.equals(values, state.values) && unknown.equals(state.unknown);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(values);
    }

    @Override
    public String toString() {
        return String.valueOf(text());
    }
}
