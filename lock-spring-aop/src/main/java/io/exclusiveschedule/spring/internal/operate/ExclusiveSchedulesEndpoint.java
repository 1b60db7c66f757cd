package io.exclusiveschedule.spring.internal.operate;

import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.internal.history.HistoryReader;
import io.exclusiveschedule.internal.status.Parts;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.internal.observe.HistoryService;
import io.exclusiveschedule.spring.internal.observe.JobWatch;
import io.exclusiveschedule.spring.internal.trigger.KnownJob;
import io.exclusiveschedule.spring.internal.trigger.KnownJobs;
import java.security.Principal;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.lang.Nullable;

/** Shows and steers jobs across the cluster. Names are parameters, because a path cannot carry all of them. */
@WebEndpoint(id = ExclusiveSchedulesEndpoint.ID, defaultAccess = Access.READ_ONLY)
@SuppressWarnings("deprecation") // Boot 3.5 takes a parameter for optional only with Spring's own @Nullable.
public final class ExclusiveSchedulesEndpoint {
    static final String ID = "exclusiveschedules";

    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);
    private static final int MOST_RECENT = 30;
    private static final int USUAL_PAGE = 50;

    private final KnownJobs jobs;
    private final JobControl control;
    private final JobStarter starter;
    private final JobReport jobReport;
    private final HistoryReport historyReport;
    private final JobWatch watch;

    ExclusiveSchedulesEndpoint(JobOperations operations, HistoryService history) {
        this.jobs = operations.jobs();
        this.control = operations.control();
        this.starter = operations.starter();
        this.watch = operations.watch();
        this.historyReport = new HistoryReport(history, watch);
        this.jobReport = new JobReport(watch, historyReport);
    }

    @ReadOperation
    public WebEndpointResponse<Map<String, Object>> read(
            @Nullable String job,
            @Nullable String name,
            @Nullable String recent,
            @Nullable String search,
            @Nullable String attention,
            @Nullable String limit,
            @Nullable String cursor) {
        return answer(() -> {
            int runs = Parameters.number("recent", recent, 0, 0, MOST_RECENT);
            NamesQuery names = new NamesQuery(
                    Parameters.search(search),
                    Parameters.flag("attention", attention),
                    Parameters.cursor(cursor),
                    Parameters.number("limit", limit, NamesQuery.USUAL_LIMIT, 1, HistoryReport.LARGEST_PAGE));
            boolean ofNames = names.cursor() != null || names.search() != null || names.onlyAmiss();
            if (name == null && !ofNames) {
                List<KnownJob> wanted = job == null ? jobs.all() : Target.jobsNamed(jobs, job);
                return jobReport.of(wanted, new JobReport.Detail(runs, job != null, names::read));
            }
            Target target = Target.find(jobs, job, null).part(name, null);
            if (ofNames && !(target.isWholeJob() && target.job().hasDynamicName())) {
                throw Refusal.badRequest(
                        "Here cursor, search and attention choose among a job's dynamic names. Leave it out");
            }
            return jobReport.of(
                    List.of(target.job()),
                    new JobReport.Detail(
                            runs, true, target.isWholeJob() ? names::read : (known, seen) -> only(target)));
        });
    }

    private static Parts only(Target name) {
        name.requireKnown();
        return new Parts(List.of(name.read()), null);
    }

    // Actuator lets a parameter replace the selector of the same name, so these have names that nobody sends.
    @ReadOperation
    public WebEndpointResponse<Map<String, Object>> view(
            @Selector String viewInPath,
            @Nullable String job,
            @Nullable String method,
            @Nullable String outcome,
            @Nullable String search,
            @Nullable String limit,
            @Nullable String cursor) {
        return answer(() -> {
            int size = Parameters.number("limit", limit, USUAL_PAGE, 1, HistoryReport.LARGEST_PAGE);
            return switch (viewInPath.strip().toLowerCase(Locale.ROOT)) {
                case "history" -> {
                    if (search != null) {
                        throw Refusal.badRequest("The history cannot be searched. Leave search out");
                    }
                    KnownJob known = Target.find(jobs, job, method).job();
                    Set<String> states = Parameters.outcomes(outcome, HistoryReader.STATES);
                    yield Refusal.ifStoreFails(
                            known.store(), () -> historyReport.of(known, states, size, Parameters.cursor(cursor)));
                }
                case "keys" ->
                    keys(Target.find(jobs, job, method).job(), outcome, search, size, Parameters.cursor(cursor));
                case "ui" ->
                    throw Refusal.notFound("The page is not installed. Add io.exclusiveschedule:lock-dashboard");
                default ->
                    throw Refusal.notFound(
                            Refusal.quoted(viewInPath)
                                    + " is no view. Use history or keys; a job is asked for with ?job=, and an action with POST");
            };
        });
    }

    private Fields keys(
            KnownJob job, @Nullable String outcome, @Nullable String search, int limit, @Nullable String cursor) {
        if (cursor != null && !cursor.matches("[0-9]{1,9}")) {
            throw Refusal.badCursor(cursor);
        }
        int from = cursor == null ? 0 : Integer.parseInt(cursor);
        Set<String> states = Parameters.outcomes(outcome, KeysReport.STATES);
        Predicate<String> found = Parameters.search(search);
        Predicate<KeysReport.Key> wanted = key -> (states.isEmpty() || !Collections.disjoint(states, key.states()))
                && (found == null || found.test(key.text()));
        return Refusal.ifStoreFails(
                job.store(),
                () -> new KeysReport(job, watch.read(job), wanted, from, limit)
                        .toFields(new LockReport(historyReport.messages(job))));
    }

    @WriteOperation
    public WebEndpointResponse<Map<String, Object>> act(
            @Selector String actionInPath,
            @Nullable String job,
            @Nullable String name,
            @Nullable String key,
            @Nullable String method,
            @Nullable String tick,
            @Nullable String from,
            @Nullable String to,
            @Nullable String through,
            @Nullable String preview,
            SecurityContext caller) {
        return answer(() -> {
            Action action = Action.parse(actionInPath);
            Arguments given = new Arguments(key, tick, from, to, through, preview);
            Target target = Target.find(jobs, job, method).part(name, action.takesRange() ? null : key);
            given.refuseThoseNotFor(action);
            Principal principal = caller.getPrincipal();
            String who = principal == null ? null : principal.getName();
            Fields result = Refusal.ifStoreFails(target.job().store(), () -> perform(action, target, given, who))
                    .put("job", target.job().name())
                    .put("name", action == Action.RUN || target.key() != null ? null : target.lock())
                    .put("key", action.takesRange() ? key : target.key());
            log.info(
                    "{} asked through the endpoint for {}: {}",
                    who == null ? "Somebody" : Refusal.shortened(who, 200),
                    action.name(),
                    result.toMap());
            return result;
        });
    }

    private Fields perform(Action action, Target target, Arguments given, @Nullable String who) {
        return switch (action) {
            case RUN -> {
                if (!target.isWholeJob() && target.job().entries().isEmpty()) {
                    throw Refusal.badRequest(
                            target.key() == null
                                    ? "A run works out its own name. Leave name out"
                                    : "A run is for all keys. Leave key out, or retry it");
                }
                String tick = given.tick();
                yield result(starter.run(target, tick == null ? null : Parameters.pastTick(target, tick)));
            }
            case RETRY -> result(starter.retry(target));
            case PAUSE -> {
                control.pause(target, who);
                yield result("PAUSED");
            }
            case RESUME -> {
                control.resume(target);
                yield result("RESUMED");
            }
            case STOP -> result(control.stop(target) ? "STOP_REQUESTED" : "NOT_HELD");
            case RELEASE -> result(control.release(target) ? "RELEASED" : "NOT_HELD");
            case RESET -> result(control.reset(target) ? "RESET" : "NOTHING_TO_RESET");
            case BACKFILL -> backfill(target, given);
            case SKIP -> skip(target, given);
        };
    }

    private Fields backfill(Target target, Arguments given) {
        boolean preview = Parameters.flag("preview", given.preview());
        Instant from = TickText.parse("from", given.from());
        Instant to = TickText.parse("to", given.to());
        return Backfills.start(target, from, to, Parameters.keys(given.key()), preview)
                .toFields(
                        preview ? "PREVIEW" : "STARTED",
                        preview ? "This starts" : "Started",
                        "Work that was already done is repeated");
    }

    private static Fields skip(Target target, Arguments given) {
        boolean preview = Parameters.flag("preview", given.preview());
        Instant through = TickText.parse("through", given.through());
        TickRuns skipped = Skips.skip(target, through, Parameters.keys(given.key()), preview);
        return skipped.toFields(
                preview ? "PREVIEW" : skipped.runs() == 0 ? "NOTHING_OWED" : "GIVEN_UP",
                preview ? "This gives up" : "Gave up",
                "Only a backfill can make up for that");
    }

    private static Fields result(Start start) {
        return result(start.result()).put("reason", start.skipped()).put("message", start.message());
    }

    private static Fields result(String what) {
        return new Fields().put("result", what);
    }

    private static WebEndpointResponse<Map<String, Object>> answer(Supplier<Fields> operation) {
        try {
            Map<String, Object> body = operation.get().toMap();
            // These two skips are this node's or this moment's, so the caller should try again.
            boolean passing = SkipReason.STORE_FAILURE.name().equals(body.get("reason"))
                    || SkipReason.SHUTTING_DOWN.name().equals(body.get("reason"));
            return new WebEndpointResponse<>(OperationResponseBody.of(body), passing ? 503 : 200);
        } catch (Refusal refusal) {
            return refuse(refusal);
        }
    }

    static WebEndpointResponse<Map<String, Object>> refuse(Refusal refusal) {
        Map<String, Object> body = Map.of("error", String.valueOf(refusal.getMessage()));
        return new WebEndpointResponse<>(OperationResponseBody.of(body), refusal.status());
    }
}
