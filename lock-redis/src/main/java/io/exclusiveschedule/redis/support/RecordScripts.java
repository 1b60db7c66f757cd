package io.exclusiveschedule.redis.support;

import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.redis.RedisLockSettings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Sends steps on records to their scripts, in batches. A script's keys are the records, then their jobs' indexes. Its
 * arguments are those that all steps share, then each step's own.
 */
final class RecordScripts {

    /** Redis serves nobody else while a script runs. */
    static final int BATCH = 1000;

    /** One record's part in a script, with the job in whose index it belongs if the script needs that. */
    record Step(String name, @Nullable String indexedJob, List<String> arguments) {

        /** A script needs a key to find its server, and no record has the empty name. */
        static final Step NOWHERE = on("", List.of());

        static Step on(String name, List<String> arguments) {
            return new Step(name, null, arguments);
        }

        static Step indexed(String name, String job, List<String> arguments) {
            return new Step(name, name.equals(job) ? null : job, arguments);
        }
    }

    private final ScriptRunner runner;
    private final String keyStart;
    private final String kind;
    private final int batchSize;
    private final RedisLockSettings settings;
    private final StoreClock clock = new StoreClock();

    RecordScripts(ScriptRunner runner, RedisLockSettings settings) {
        this(runner, settings, "record:", BATCH);
    }

    /** For steps on keys of another kind than records. */
    RecordScripts(ScriptRunner runner, RedisLockSettings settings, String kind, int batchSize) {
        this.kind = kind;
        this.batchSize = batchSize;
        this.runner = runner;
        this.keyStart = keyStart(settings);
        this.settings = settings;
    }

    static String keyStart(RedisLockSettings settings) {
        return settings.keyPrefix() + ":{locks}:";
    }

    SetUpCheck checkSetUp() {
        return SetUpCheck.ofRecords(runner, settings);
    }

    List<String> checkRights(List<String> commands) {
        return new SetUpCheck(runner, settings)
                .andKey(keyStart + kind, commands)
                .problems();
    }

    boolean applies(LuaScript script, Step step) {
        return Boolean.parseBoolean(run(script, List.of(), List.of(step)).get(0).get(0));
    }

    /** For a script that answers with one letter for each step. */
    <T> List<T> answers(LuaScript script, List<String> shared, List<Step> steps, IntFunction<T> meaning) {
        List<T> answers = new ArrayList<>(steps.size());
        for (List<String> reply : run(script, shared, steps)) {
            String letters = reply.get(0);
            for (int i = 0; i < letters.length(); i++) {
                answers.add(meaning.apply(letters.charAt(i)));
            }
        }
        return answers;
    }

    /** Returns the replies in the order of the steps, each of which may cover many. */
    List<List<String>> run(LuaScript script, List<String> shared, List<Step> steps) {
        List<List<String>> replies = new ArrayList<>();
        for (int start = 0; start < steps.size(); start += batchSize) {
            List<Step> batch = steps.subList(start, Math.min(steps.size(), start + batchSize));
            sendOrSplit(script, shared, batch, new Deadline(settings.timeLimit()), replies);
        }
        return replies;
    }

    List<String> runOnIndex(LuaScript script, String job, List<String> arguments) {
        return call(script, List.of(indexKey(job)), arguments, new Deadline(settings.timeLimit()));
    }

    @Override
    public String toString() {
        return runner + " (keys " + keyStart + "*)";
    }

    /**
     * While a Cluster moves the slot, it refuses a script with several keys unless one server has them all. A script
     * with one key always runs, so in the end a step goes without its index, which the name's next run puts right.
     */
    private void sendOrSplit(
            LuaScript script, List<String> shared, List<Step> steps, Deadline deadline, List<List<String>> replies) {
        try {
            replies.add(send(script, shared, steps, deadline));
        } catch (LockStoreException e) {
            Step first = steps.get(0);
            if (!String.valueOf(e.getMessage()).contains("TRYAGAIN") || deadline.hasPassed()) {
                throw e;
            } else if (steps.size() > 1) {
                sendOrSplit(script, shared, steps.subList(0, steps.size() / 2), deadline, replies);
                sendOrSplit(script, shared, steps.subList(steps.size() / 2, steps.size()), deadline, replies);
            } else {
                replies.add(send(script, shared, List.of(Step.on(first.name(), first.arguments())), deadline));
            }
        }
    }

    private List<String> send(LuaScript script, List<String> shared, List<Step> steps, Deadline deadline) {
        List<String> keys = new ArrayList<>();
        Set<String> indexedJobs = new HashSet<>();
        List<String> arguments = new ArrayList<>(shared);
        for (Step step : steps) {
            keys.add(keyStart + kind + step.name());
            arguments.addAll(step.arguments());
            if (step.indexedJob() != null) {
                indexedJobs.add(step.indexedJob());
            }
        }
        indexedJobs.forEach(job -> keys.add(indexKey(job)));
        if (script == LuaScript.CLAIM) {
            return callUnlessLate(script, keys, arguments, deadline);
        }
        List<String> reply = call(script, keys, arguments, deadline);
        if (script == LuaScript.READ) {
            clock.hasRead(reply.get(0));
        }
        return reply;
    }

    /**
     * A request can wait in a frozen server's socket long after its caller has given up, and would then leave a lease
     * that no run holds. So it says until when it counts.
     */
    private List<String> callUnlessLate(
            LuaScript script, List<String> keys, List<String> arguments, Deadline deadline) {
        do {
            List<String> timed = new ArrayList<>(arguments);
            timed.add(clock.millisAt(deadline));
            List<String> reply = call(script, keys, timed, deadline);
            if (!reply.get(0).equals("LATE")) {
                return reply;
            }
            // Its caller is still here, so the estimate of the clock was behind.
            clock.hasRead(reply.get(1));
        } while (!deadline.hasPassed());
        throw deadline.timedOut(new TimeoutException());
    }

    private List<String> call(LuaScript script, List<String> keys, List<String> arguments, Deadline deadline) {
        try {
            return runner.run(script, keys, arguments, deadline);
        } catch (RuntimeException e) {
            throw Deadline.failure(e);
        }
    }

    private String indexKey(String job) {
        return keyStart + "names:" + job;
    }
}
