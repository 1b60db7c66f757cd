package io.exclusiveschedule.redis.support;

import io.exclusiveschedule.redis.RedisLockSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds credentials, rights and an eviction policy with which jobs cannot run. A server that is down has none of these faults.
 *
 * <p>A command is given with the arguments that follow its key, and is tried on a key that does not exist. It must write
 * nothing there. Redis checks rights before syntax, so a write is tried with a syntax error in it.
 */
public final class SetUpCheck {

    private static final Logger log = LoggerFactory.getLogger(SetUpCheck.class);

    private static final Pattern LOGIN = Pattern.compile("WRONGPASS|NOAUTH|unauthenticated|invalid password"
            + "|without any password configured|no password is set|DB index is out of range");
    private static final Pattern DENIED = Pattern.compile(
            "NOPERM|The user executing the script|ACL failure in script|(?i:unknown command .(eval|script))");
    private static final Pattern COMMAND_DENIED = Pattern.compile("can't run this command|no permissions to run");

    private static final List<String> FOR_RECORDS =
            List.of("HMGET name", "HSET odd number of", "PEXPIREAT 1", "PERSIST");
    private static final List<String> FOR_INDEXES =
            List.of("ZADD XX 0 none", "ZRANGE 0 0", "ZREMRANGEBYSCORE 0 0", "ZSCAN 0");

    private final ScriptRunner runner;
    private final RedisLockSettings settings;
    private final String recordKey;
    private final List<String> problems = new ArrayList<>();
    private boolean reachable = true;
    private boolean evictsExpiringKeys;

    /** Has checked nothing yet. */
    SetUpCheck(ScriptRunner runner, RedisLockSettings settings) {
        this.runner = runner;
        this.settings = settings;
        this.recordKey = RecordScripts.keyStart(settings) + "record:";
    }

    /** Checks what the records need. */
    static SetUpCheck ofRecords(ScriptRunner runner, RedisLockSettings settings) {
        SetUpCheck check = new SetUpCheck(runner, settings);
        check.andKey(check.recordKey, FOR_RECORDS).andKey(RecordScripts.keyStart(settings) + "names:", FOR_INDEXES);
        if (check.reachable) {
            check.andEviction();
        }
        return check;
    }

    /** A further check, which asks nothing if Redis did not answer this one. Or each job would wait for it in turn. */
    SetUpCheck next() {
        SetUpCheck next = new SetUpCheck(runner, settings);
        next.reachable = reachable || !problems.isEmpty();
        return next;
    }

    /** Also checks the rights to these commands on keys like this one, which must not exist. */
    SetUpCheck andKey(String key, List<String> commands) {
        return check(key, commands, DENIED);
    }

    /** Also checks the rights to these commands alone, whatever their keys will be. */
    SetUpCheck andCommands(List<String> commands) {
        return check(recordKey, commands, COMMAND_DENIED);
    }

    /** Also checks the right to a key that may be in use. Redis checks a script's keys even if it touches none. */
    public SetUpCheck andLiveKey(String key) {
        return andKey(key, List.of());
    }

    /** Also makes a call that changes nothing, and says that the user lacks {@code what} if Redis denies it. */
    public SetUpCheck andCall(String what, Runnable call) {
        if (reachable) {
            try {
                evenIfCold(call);
            } catch (RuntimeException e) {
                reachable = false;
                log.debug("Could not check the set-up of {}", runner, e);
                Failures.find(LOGIN, e)
                        .map(reply ->
                                runner + " refuses to log this client in: correct its user name, password or database. "
                                        + reply)
                        .or(() -> Failures.find(DENIED, e).map(reply -> refusal(what, reply)))
                        .ifPresent(problems::add);
            }
        }
        return this;
    }

    /** What must stop start-up, each with its cure. */
    public List<String> problems() {
        return List.copyOf(problems);
    }

    /** Whether Redis makes room by dropping keys that have an expiry, and no others. */
    boolean evictsExpiringKeys() {
        return evictsExpiringKeys;
    }

    private void andEviction() {
        try {
            String policy = run(LuaScript.EVICTION, recordKey, List.of()).get(0);
            evictsExpiringKeys = policy.startsWith("volatile-");
            if (!evictsExpiringKeys && !policy.equals("noeviction")) {
                problems.add(runner + " has maxmemory-policy " + policy + ", so it may drop a lock that is held, and a"
                        + " job would run twice: set it to noeviction or volatile-lru, or give the locks a Redis of"
                        + " their own");
            }
        } catch (RuntimeException e) {
            log.debug("Could not read the eviction policy of {}", runner, e);
        }
    }

    private SetUpCheck check(String key, List<String> commands, Pattern denial) {
        return andCall("scripts on keys such as \"" + key + "\"", () -> {
            List<String> errors = run(LuaScript.RIGHTS, key, commands);
            for (int i = 0; i < commands.size(); i++) {
                if (denial.matcher(errors.get(i)).find()) {
                    String rule = "+" + commands.get(i).replaceFirst(" .*", "").toLowerCase(Locale.ROOT);
                    problems.add(refusal(rule, errors.get(i)));
                }
            }
        });
    }

    /**
     * A client's first connection loads so many classes that it can outlast the time limit on a busy
     * machine. Start-up waits for that, or the first tick would be skipped.
     */
    private void evenIfCold(Runnable call) {
        try {
            call.run();
        } catch (RuntimeException e) {
            if (!Failures.isSilence(e)) {
                throw e;
            }
            runner.awaitConnection();
            call.run();
        }
    }

    private List<String> run(LuaScript script, String key, List<String> arguments) {
        return runner.run(script, List.of(key), arguments, new Deadline(settings.timeLimit()));
    }

    private String refusal(String what, String reply) {
        return runner + " denies this user " + what + ": grant the ACL that docs/backends.md lists. " + reply;
    }
}
