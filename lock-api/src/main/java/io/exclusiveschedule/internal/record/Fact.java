package io.exclusiveschedule.internal.record;

import io.exclusiveschedule.Outcome;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One thing that a record's {@link State} can say. The names are stored data, and never change. Times are the store's.
 *
 * @param <T> its value
 */
public final class Fact<T> {

    static final List<Fact<?>> ALL = new ArrayList<>();

    // The latest tick, and the latest attempt at it.

    /** With {@link #ATTEMPT}, the attempt that the state describes. */
    public static final Fact<Instant> TICK = time("tick", Life.TICK);

    public static final Fact<Integer> ATTEMPT = count("attempt", Life.TICK);

    /** Absent while the attempt runs, and for good if its holder died. */
    public static final Fact<Outcome> OUTCOME = new Fact<>("outcome", Life.ATTEMPT, Outcome::valueOf, Outcome::name);

    /** How many earlier attempts threw or timed out. */
    public static final Fact<Integer> FAILURES = count("failures", Life.TICK);

    /** How many earlier attempts lost their holder or their lease. */
    public static final Fact<Integer> CRASHES = count("crashes", Life.TICK);

    /** No further attempt follows by itself, and that has been reported. */
    public static final Fact<Boolean> GAVE_UP = flag("gave-up", Life.ATTEMPT);

    /** Cron ticks after this time wait for the attempt, however long it takes. Absent for an ordinary run. */
    public static final Fact<Instant> WAITING_AFTER = time("waiting-after", Life.TICK);

    /** The cron expression that gave the tick, if that names times on the wall clock. */
    public static final Fact<String> CRON = text("cron", Life.TICK);

    /** The zone of that wall clock. */
    public static final Fact<ZoneId> ZONE = new Fact<>("zone", Life.TICK, ZoneId::of, ZoneId::getId);

    /** Under {@code everyTick}, the schedule's latest tick when the attempt began. */
    public static final Fact<Instant> TRIED_AT = time("tried-at", Life.ATTEMPT);

    // What is done.

    /** Ticks up to here were skipped or given up, unless they succeeded. */
    public static final Fact<Instant> SETTLED = time("settled", Life.RECORD);

    /** The latest tick that succeeded. */
    public static final Fact<Instant> SUCCEEDED = time("succeeded", Life.RECORD);

    /** The end of the latest window that succeeded. */
    public static final Fact<Instant> WINDOW = time("window", Life.RECORD);

    /** Under {@code everyTick}, the latest tick that was given up. No window begins before it. */
    public static final Fact<Instant> PASSED_OVER = time("passed-over", Life.RECORD);

    /** Under {@code everyTick}, the first tick that the job or any of its keys has yet to do. It may be still to come. */
    public static final Fact<Instant> OLDEST_OWED = time("oldest-owed", Life.RECORD);

    /** The {@code catchUpAfter} that {@link #SETTLED} takes account of. */
    static final Fact<Instant> CATCH_UP_AFTER = time("catch-up-after", Life.RECORD);

    // What is deployed.

    /** A hash of the cron expressions and their declared zones, or of the leader's name. */
    public static final Fact<String> SCHEDULE = text("schedule", Life.RECORD);

    /** That schedule gave no tick up to here. */
    public static final Fact<Instant> SCHEDULE_SINCE = time("schedule-since", Life.RECORD);

    /** Whether {@code retryAfter} has been deployed. */
    public static final Fact<Boolean> RETRIES = flag("retries", Life.RECORD);

    /** Absent unless {@code everyTick} is deployed. */
    public static final Fact<Instant> EVERY_TICK_SINCE = time("every-tick-since", Life.RECORD);

    /** When {@code everyTick} was put on a record that had no past. It had one after all if an earlier success turns up. */
    public static final Fact<Instant> WRITTEN_ANEW = time("written-anew", Life.RECORD);

    // What operators asked for. The time of an order is also its number, so each is later than the one before.

    public static final Fact<Instant> PAUSED_AT = time("paused-at", Life.RECORD);

    /** Absent if the caller was not authenticated. */
    public static final Fact<String> PAUSED_BY = text("paused-by", Life.RECORD);

    /** No tick up to here gets another attempt by itself. */
    public static final Fact<Instant> STOPPED_THROUGH = time("stopped-through", Life.RECORD);

    /** On a round: the latest order to stop its keys. */
    public static final Fact<Instant> STOP = time("stop", Life.RECORD);

    /** On a round: the latest order to run the keys that have not succeeded. */
    public static final Fact<Instant> RETRY_ALL = time("retry-all", Life.TICK);

    /** On a round: the latest order to run all keys again. */
    public static final Fact<Instant> REPEAT_ALL = time("repeat-all", Life.TICK);

    /** On a round: an order for a single key that no round has seen to yet. */
    public static final Fact<Instant> KEY_ASKED = time("key-asked", Life.ATTEMPT);

    /** On a key: the latest order to run it. */
    public static final Fact<Instant> ASKED = time("asked", Life.RECORD);

    /** On a key: the tick of the round that this order is for. */
    public static final Fact<Instant> ASKED_FOR = time("asked-for", Life.RECORD);

    /** On a key: the latest order of any kind that an attempt has answered. */
    public static final Fact<Instant> ANSWERED = time("answered", Life.RECORD);

    // Rounds.

    /** The tick's lease is a round, whose work is done under the records of its keys. */
    public static final Fact<Boolean> ROUND = flag("round", Life.ATTEMPT);

    /** The round runs only the keys that were asked for one by one. */
    public static final Fact<Boolean> ONLY_ASKED = flag("only-asked", Life.ATTEMPT);

    /** The round's keys alone decide whether it is retried, by {@link #RETRY_AT}. */
    public static final Fact<Boolean> WALKED = flag("walked", Life.ATTEMPT);

    /** When keys are due for a retry; absent if none is. */
    public static final Fact<Instant> RETRY_AT = time("retry-at", Life.ATTEMPT);

    /** The tick that the following counts are of. They stand until the next round has ended. */
    public static final Fact<Instant> KEYS_TICK = time("keys-tick", Life.RECORD);

    public static final Fact<Integer> KEYS_DONE = count("keys-done", Life.RECORD);
    public static final Fact<Integer> KEYS_RUNNING = count("keys-running", Life.RECORD);
    public static final Fact<Integer> KEYS_FAILED = count("keys-failed", Life.RECORD);
    public static final Fact<Integer> KEYS_WAITING = count("keys-waiting", Life.RECORD);
    public static final Fact<Integer> KEYS_SKIPPED = count("keys-skipped", Life.RECORD);

    /** The first few keys that failed, or under {@code everyTick} are behind. */
    public static final Fact<List<String>> FAILED_KEYS = texts("failed-keys", Life.RECORD);

    /** Under {@code everyTick}, the tick of the latest round that has left its mark on all keys that it listed. */
    public static final Fact<Instant> LAST_LIST = time("last-list", Life.RECORD);

    /** On a key, that mark: the tick of the latest round that listed it. */
    public static final Fact<Instant> LISTED = time("listed", Life.RECORD);

    /** On a key that a round took for new or returning: a receipt after this time shows that its record was lost. */
    public static final Fact<Instant> NEW_SINCE = time("new-since", Life.RECORD);

    // Leaders and followers.

    /** The tick of the latest round that ended with keys which had newly succeeded. */
    public static final Fact<Instant> KEYS_SUCCEEDED = time("keys-succeeded", Life.RECORD);

    /** How many rounds have ended so. */
    public static final Fact<Integer> GOOD_ROUNDS = count("good-rounds", Life.RECORD);

    /** On a follower: the latest of its leader's ticks that it has taken up, or that came before it was deployed. */
    public static final Fact<Instant> FOLLOWED = time("followed", Life.RECORD);

    /** On a follower: its leader's {@link #GOOD_ROUNDS} at that time. */
    public static final Fact<Integer> FOLLOWED_ROUNDS = count("followed-rounds", Life.RECORD);

    // For those who look at the job. Nothing is decided by these.

    /** The latest run that went wrong, until one succeeds. */
    public static final Fact<Trouble> TROUBLE = new Fact<>("trouble", Life.RECORD, Trouble::parse, Trouble::text);

    /** Where cron ticks were missed. */
    public static final Fact<List<Gap>> GAPS = list("gaps", Gap::parse, Gap::text);

    /** The tokens of the latest runs that an operator released. Their holders see only a lost lease. */
    public static final Fact<List<Long>> RELEASED = list("released", Long::valueOf, String::valueOf);

    /** The tokens of the latest runs that never ended, as the ticks that came after them found. */
    public static final Fact<List<Long>> DIED = list("died", Long::valueOf, String::valueOf);

    /** On a job: the records of its keys or dynamic names that are worth reading with its own. */
    public static final Fact<List<String>> WATCHED = texts("watched", Life.RECORD);

    /** More of them are amiss than that list holds. */
    public static final Fact<Boolean> WATCHED_MORE = flag("watched-more", Life.RECORD);

    final int index;
    final String name;
    final Life life;
    final Function<String, T> parse;
    final Function<T, String> print;

    private Fact(String name, Life life, Function<String, T> parse, Function<T, String> print) {
        this.index = ALL.size();
        this.name = name;
        this.life = life;
        this.parse = parse;
        this.print = print;
        ALL.add(this);
    }

    private static Fact<Instant> time(String name, Life life) {
        return new Fact<>(
                name,
                life,
                text -> Instant.ofEpochMilli(Long.parseLong(text)),
                time -> Long.toString(time.toEpochMilli()));
    }

    private static Fact<Integer> count(String name, Life life) {
        return new Fact<>(name, life, Integer::parseUnsignedInt, String::valueOf);
    }

    private static Fact<Boolean> flag(String name, Life life) {
        return new Fact<>(name, life, text -> Integer.parseInt(text) != 0, set -> "1");
    }

    private static Fact<String> text(String name, Life life) {
        return new Fact<>(name, life, text -> text, text -> text);
    }

    // No name or key has a line feed in it.
    private static Fact<List<String>> texts(String name, Life life) {
        return new Fact<>(name, life, text -> text.lines().toList(), list -> String.join("\n", list));
    }

    private static <T> Fact<List<T>> list(String name, Function<String, T> parse, Function<T, String> print) {
        return new Fact<>(
                name,
                Life.RECORD,
                text -> Stream.of(text.split(" ")).map(parse).toList(),
                list -> list.stream().map(print).collect(Collectors.joining(" ")));
    }

    @Override
    public String toString() {
        return name;
    }

    /** How long a fact stands, shortest first. */
    enum Life {
        /** Until the next attempt. */
        ATTEMPT,
        /** Until the next tick. */
        TICK,
        /** Until it is written again. */
        RECORD
    }
}
