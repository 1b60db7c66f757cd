package io.exclusiveschedule.redis.support;

import static io.exclusiveschedule.redis.support.RecordFormat.millis;
import static io.exclusiveschedule.redis.support.RecordFormat.orEmpty;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RecordPage;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.redis.RedisLockSettings;
import io.exclusiveschedule.redis.support.RecordScripts.Step;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The records in Redis, through any client: a hash for each name, and for each job a sorted set of its dynamic names.
 *
 * <p>Every key has the same hash tag ahead of the name. So braces in a name mean nothing to Redis Cluster, and one
 * script can renew or read many records there too.
 */
public class RedisRecordStore implements LockProvider {

    // The same for every page, so that an unchanged index gives the same stretch again.
    private static final String STRETCH = "500";

    private final RecordScripts scripts;
    private final HistoryStore history;
    private final List<String> idleExpiry;
    private volatile SetUpCheck lastCheck;
    private volatile boolean expires = true;

    /** Does no I/O. */
    public RedisRecordStore(ScriptRunner scripts, RedisLockSettings settings) {
        this.scripts = new RecordScripts(scripts, settings);
        this.history = new HistorySets(scripts, settings);
        this.idleExpiry = List.of(millis(settings.idleExpiry()));
        this.lastCheck = new SetUpCheck(scripts, settings);
    }

    @Override
    public StoreSnapshot read(Collection<String> names) {
        List<Step> steps = names.isEmpty()
                ? List.of(Step.NOWHERE)
                : names.stream()
                        .distinct()
                        .map(name -> Step.on(name, List.of()))
                        .toList();
        return RecordFormat.snapshot(scripts.run(LuaScript.READ, List.of(), steps));
    }

    @Override
    public List<Acquisition> claim(List<Claim> claims) {
        List<Step> steps = new ArrayList<>(claims.size());
        claims.forEach(claim -> steps.add(step(claim)));
        List<Acquisition> answers = new ArrayList<>(claims.size());
        for (List<String> reply : scripts.run(LuaScript.CLAIM, idleTime(), steps)) {
            Iterator<String> words = reply.iterator();
            Instant now = RecordFormat.instant(words.next());
            while (words.hasNext()) {
                answers.add(answer(claims.get(answers.size()), words, now));
            }
        }
        return answers;
    }

    private static Step step(Claim claim) {
        LockRequest request = claim.request();
        LockSpec spec = request.spec();
        List<String> arguments = new ArrayList<>(List.of(
                spec.name(),
                spec.job(),
                request.owner(),
                request.node(),
                millis(spec.lockAtMostFor()),
                millis(spec.lockAtLeastFor()),
                claim.isDirect() ? "" : millis(claim.tick())));
        if (!claim.isDirect()) {
            arguments.addAll(List.of(
                    Integer.toString(claim.attempt()),
                    Long.toString(claim.expectedToken()),
                    RecordFormat.name(claim.expectedOutcome()),
                    orEmpty(claim.expectedState()),
                    claim.state()));
        }
        return Step.indexed(spec.name(), spec.job(), arguments);
    }

    private static Acquisition answer(Claim claim, Iterator<String> words, Instant now) {
        String kind = words.next();
        return switch (kind) {
            case "GRANTED" -> {
                long token = Long.parseLong(words.next());
                String found = RecordFormat.orNull(words.next());
                yield new Acquisition.Granted(token, now, claim.isDirect() ? found : claim.state());
            }
            case "RECORD" -> Acquisition.of(claim, RecordFormat.next(words), now);
            default -> new Acquisition.Refused(SkipReason.valueOf(kind));
        };
    }

    @Override
    public List<Renewal> renew(List<LockRequest> leases) {
        List<Step> steps = leases.stream().map(RedisRecordStore::step).toList();
        return scripts.answers(LuaScript.RENEW, idleTime(), steps, letter -> switch (letter) {
            case 'R' -> Renewal.RENEWED;
            case 'S' -> Renewal.STOP_REQUESTED;
            default -> Renewal.LOST;
        });
    }

    private static Step step(LockRequest lease) {
        String length = millis(lease.spec().lockAtMostFor());
        String asked = lease.progress() == null ? length : length + " " + lease.progress();
        return Step.indexed(lease.name(), lease.spec().job(), List.of(lease.owner(), asked));
    }

    @Override
    public List<Boolean> release(List<Release> releases) {
        List<Step> steps = new ArrayList<>(releases.size());
        releases.forEach(release -> steps.add(step(release)));
        return scripts.answers(LuaScript.RELEASE, List.of(), steps, letter -> letter == 'Y');
    }

    private static Step step(Release release) {
        return Step.on(
                release.request().name(),
                List.of(
                        release.request().owner(),
                        release.outcome().name(),
                        Boolean.toString(release.outcome().finishesTick()),
                        release.changesState() ? "=" + orEmpty(release.expectedState()) : "",
                        orEmpty(release.state())));
    }

    @Override
    public boolean replace(@Nullable LockRecord expected, LockRecord replacement) {
        List<String> arguments = new ArrayList<>(idleTime());
        arguments.addAll(RecordFormat.values(expected));
        arguments.addAll(RecordFormat.values(replacement));
        return scripts.applies(LuaScript.REPLACE, Step.indexed(replacement.name(), replacement.job(), arguments));
    }

    @Override
    public boolean delete(LockRecord expected) {
        return scripts.applies(
                LuaScript.DELETE, Step.indexed(expected.name(), expected.job(), RecordFormat.values(expected)));
    }

    @Override
    public RecordPage page(String job, String namePrefix, @Nullable String cursor, int limit) {
        if (limit < 1 || limit > RecordScripts.BATCH) {
            throw new IllegalArgumentException(
                    "A page of " + limit + " records is out of range: ask for 1 to " + RecordScripts.BATCH);
        }
        IndexCursor from = IndexCursor.parse(cursor);
        List<String> stretch = scripts.runOnIndex(LuaScript.NAMES, job, List.of(from.start(), STRETCH));
        String end = stretch.get(0);
        List<String> names = stretch.stream()
                .skip(1)
                .filter(name -> name.startsWith(namePrefix) && from.isYetToCome(name, end))
                .sorted()
                .toList();
        if (names.size() > limit) {
            IndexCursor next = new IndexCursor(from.start(), end, names.get(limit - 1));
            return RecordPage.of(readOf(job, names.subList(0, limit)), next.text());
        }
        return RecordPage.of(
                readOf(job, names),
                end.equals(IndexCursor.ORIGIN) ? null : IndexCursor.at(end).text());
    }

    // A name that two jobs have used is in both indexes, and belongs to the first.
    private StoreSnapshot readOf(String job, List<String> names) {
        StoreSnapshot snapshot = read(names);
        Map<String, LockRecord> records = new HashMap<>(snapshot.records());
        records.values()
                .removeIf(record -> !record.job().equals(job) || record.name().equals(job));
        return new StoreSnapshot(snapshot.time(), records);
    }

    /** Reports credentials, rights and an eviction policy that can never work. */
    @Override
    public List<String> checkSetUp() {
        return checkSetUp(List.of());
    }

    /** As {@link #checkSetUp()}, for a user who needs these commands too. */
    public List<String> checkSetUp(List<String> commands) {
        SetUpCheck check = scripts.checkSetUp();
        expires = !check.evictsExpiringKeys();
        lastCheck = check;
        return (commands.isEmpty() ? check : check.andCommands(commands)).problems();
    }

    /** Begins a further check, which asks nothing if Redis did not answer the last one. */
    public SetUpCheck nextCheck() {
        SetUpCheck next = lastCheck.next();
        lastCheck = next;
        return next;
    }

    /** Not where an expiry would let Redis evict a record that is held. There idle ones are swept, as in SQL. */
    @Override
    public boolean expiresIdleRecords() {
        return expires;
    }

    private List<String> idleTime() {
        return expires ? idleExpiry : List.of("");
    }

    @Override
    public Optional<HistoryStore> asHistory() {
        return Optional.of(history);
    }

    @Override
    public String toString() {
        return scripts.toString();
    }
}
