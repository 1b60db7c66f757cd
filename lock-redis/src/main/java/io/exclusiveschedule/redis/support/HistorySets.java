package io.exclusiveschedule.redis.support;

import static java.util.stream.Collectors.joining;

import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryEntry.Group;
import io.exclusiveschedule.HistoryLimits;
import io.exclusiveschedule.HistoryQuery;
import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.redis.RedisLockSettings;
import io.exclusiveschedule.redis.support.RecordScripts.Step;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The history in Redis: one sorted set for each job, which expires when the job has not run for the age limit. */
final class HistorySets implements HistoryStore {
    /** Redis serves no lock while a script runs, and these scripts handle long texts. */
    private static final int STEPS_PER_SCRIPT = 100;

    private static final List<String> COMMANDS =
            List.of("ZADD XX 0 none", "PEXPIREAT 1", "ZREVRANGEBYLEX + -", "ZREMRANGEBYLEX - +");

    private final RecordScripts scripts;

    HistorySets(ScriptRunner runner, RedisLockSettings settings) {
        this.scripts = new RecordScripts(runner, settings, "history:", STEPS_PER_SCRIPT);
    }

    @Override
    public void write(List<HistoryEntry> entries, HistoryLimits limits) {
        scripts.run(
                LuaScript.HISTORY_WRITE,
                List.of(Long.toString(limits.maxAge().toMillis())),
                entries.stream()
                        .map(entry -> Step.on(entry.job(), List.of(effectOf(entry), HistoryFormat.memberOf(entry))))
                        .toList());
    }

    private static String effectOf(HistoryEntry entry) {
        return !entry.isKept() ? "REMOVE" : entry.outcome().isPresent() ? "REPLACE" : "ADD";
    }

    @Override
    public void prune(Collection<String> jobs, HistoryLimits limits) {
        List<String> arguments = Stream.concat(
                        Stream.of(limits.maxAge().toMillis()),
                        Stream.of(Group.SUCCESS, Group.FAILURE, Group.UNFINISHED, Group.KEY)
                                .map(limits::maxCount))
                .map(Object::toString)
                .toList();
        scripts.run(LuaScript.HISTORY_PRUNE, arguments, stepsOn(jobs));
    }

    @Override
    public List<HistoryEntry> read(HistoryQuery query) {
        List<String> arguments = new ArrayList<>(List.of(
                query.before().orElse("~"),
                Integer.toString(query.limit()),
                Stream.of(Group.values())
                        .filter(group -> mayMatch(query, group))
                        .map(HistoryFormat::letterOf)
                        .collect(joining())));
        query.outcomes().forEach(outcome -> arguments.add(outcome.name()));
        if (query.unfinished()) {
            arguments.add("");
        }
        List<String> reply = scripts.run(LuaScript.HISTORY_READ, arguments, stepsOn(List.of(query.job())))
                .get(0);
        return newest(query.job(), reply.subList(1, reply.size()), query.limit());
    }

    private static boolean mayMatch(HistoryQuery query, Group group) {
        return switch (group) {
            case SUCCESS -> query.outcomes().contains(Outcome.SUCCEEDED);
            case UNFINISHED -> query.unfinished();
            case FAILURE, KEY -> true;
        };
    }

    @Override
    public Map<String, List<HistoryEntry>> latest(Collection<String> jobs, int limit) {
        List<String> asked = jobs.stream().distinct().toList();
        Iterator<String> nextJob = asked.iterator();
        Map<String, List<String>> members = new HashMap<>();
        String job = "";
        for (List<String> reply :
                scripts.run(LuaScript.HISTORY_LATEST, List.of(Integer.toString(limit)), stepsOn(asked))) {
            for (String member : reply) {
                if (member.isEmpty()) {
                    job = nextJob.next();
                } else {
                    members.computeIfAbsent(job, absent -> new ArrayList<>()).add(member);
                }
            }
        }
        Map<String, List<HistoryEntry>> latest = new HashMap<>();
        members.forEach((name, found) -> latest.put(name, newest(name, found, limit)));
        return latest;
    }

    @Override
    public List<String> checkSetUp() {
        return scripts.checkRights(COMMANDS);
    }

    private static List<Step> stepsOn(Collection<String> jobs) {
        return jobs.stream().map(job -> Step.on(job, List.of())).toList();
    }

    private static List<HistoryEntry> newest(String job, List<String> members, int limit) {
        return members.stream()
                .sorted(Comparator.comparing(HistoryFormat::idOf).reversed())
                .limit(limit)
                .map(member -> HistoryFormat.entryOf(job, member))
                .toList();
    }
}
