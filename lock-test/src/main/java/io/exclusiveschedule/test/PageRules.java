package io.exclusiveschedule.test;

import static io.exclusiveschedule.test.ContractSupport.STATE;
import static io.exclusiveschedule.test.ContractSupport.TICK;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.RecordPage;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.test.ContractSupport.Node;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The names of keys, and reading a job's records page by page. */
abstract class PageRules extends ReplaceRules {

    /** Keys that a pattern, a collation or a range of UTF-16 would confuse. */
    private static final List<String> AWKWARD_KEYS = List.of(
            "a", "A", "ab", "a b", "a  b", "a%", "a%b", "a_b", "axb", "a\\b", "a\\%", "a!b", "a*b", "a.b", "a[x]b",
            "a'b", "a/b", "a{b}", "$a", "á", "a\u0301", "aé", "a\uFFFD", "a🙂", "a🙂b", "a🙃", "顧客", "顧客一");

    @Test
    public void everyKeyHasALockOfItsOwn() {
        Set<String> keys = new HashSet<>(AWKWARD_KEYS);
        keys.addAll(List.of("k".repeat(999) + "1", "k".repeat(999) + "2", "🙂".repeat(1_000)));
        List<LockRequest> leases = claimAll(cluster.spec, keys);
        cluster.b.run(cluster.spec);
        assertEquals(
                Collections.nCopies(keys.size(), Renewal.RENEWED),
                cluster.a.provider().renew(leases));
        assertEquals(
                namesOf(leases),
                pages(cluster.name, RecordNames.keyPrefix(cluster.name), 1_000).keySet());
        releaseAll(cluster.a, leases);
    }

    @Test
    public void aKeyIsNotTheNameThatAUserSpellsTheSame() {
        cluster.a.acquire(cluster.key("acme"));
        cluster.b.run(LockSpec.named(cluster.key("acme").name().strip()));
    }

    @Test
    public void aPrefixIsMatchedExactly() {
        Set<String> names = namesOf(claimAll(cluster.spec, AWKWARD_KEYS));
        for (String start : List.of(
                "", "a", "A", "a ", "a  ", "a%", "a_", "a\\", "a!", "a*", "a.", "a[", "a'", "a{", "$", "á", "a🙂", "顧客",
                "%", "z")) {
            String prefix = RecordNames.keyPrefix(cluster.name) + start;
            assertEquals(
                    names.stream().filter(name -> name.startsWith(prefix)).collect(toSet()),
                    pages(cluster.name, prefix, 5).keySet(),
                    () -> "Keys that begin with \"" + start + "\"");
        }
    }

    @Test
    public void jobsWithSimilarNamesKeepTheirKeysApart() {
        Map<String, Set<String>> keysByJob = new HashMap<>();
        for (String end : List.of("", "/a", "%", "_", "x", "X", " x", "é".repeat(150) + "1", "é".repeat(150) + "2")) {
            LockSpec job = LockSpec.named(cluster.name + end).withLockAtMostFor(ContractSupport.LONG);
            keysByJob.put(job.job(), namesOf(claimAll(job, List.of("b", "a/b"))));
        }
        keysByJob.forEach((job, names) -> {
            assertEquals(names, pages(job, RecordNames.keyPrefix(job), 10).keySet());
            assertEquals(names, pages(job, "", 10).keySet());
        });
    }

    @Test
    public void pagesHoldKeysAndDynamicNamesButNeverTheJobsOwnRecord() {
        assertEquals(Map.of(), pages(cluster.name, "", 1));
        cluster.a.runTick(cluster.spec);
        cluster.a.run(LockSpec.named(cluster.name + "-another-job"));
        assertEquals(Map.of(), pages(cluster.name, "", 1));

        String dynamic = cluster.name + "-dynamic";
        cluster.a.run(cluster.spec.withDynamicName(dynamic));
        cluster.a.run(cluster.key("acquired"));
        cluster.a.acquireTick(cluster.key("claimed"));
        cluster.change(cluster.key("paused"), record -> record.withPaused(true));
        cluster.write(null, RecordVariants.filled(cluster.key("written").name(), cluster.name, TICK));
        List<String> names = List.of(
                dynamic,
                cluster.key("acquired").name(),
                cluster.key("claimed").name(),
                cluster.key("paused").name(),
                cluster.key("written").name());
        assertEquals(cluster.records(names), pages(cluster.name, "", 2));
        assertEquals(Set.of(dynamic), pages(cluster.name, cluster.name, 2).keySet());
    }

    @ParameterizedTest(name = "{0} to a page")
    @ValueSource(ints = {1, 7, 30, 1_000})
    public void everyRecordIsOnSomePage(int limit) {
        Set<String> names = namesOf(claimAll(cluster.spec, tenants(30)));
        assertEquals(cluster.records(names), pages(cluster.name, RecordNames.keyPrefix(cluster.name), limit));
    }

    @Test
    public void deletingEachPageAsItIsReadSkipsNothing() {
        List<LockRequest> leases = claimAll(cluster.spec, tenants(40));
        releaseAll(cluster.a, leases);
        Map<String, LockRecord> seen =
                pages(cluster.name, "", 6, page -> page.records().values().forEach(cluster.b.provider()::delete));
        assertEquals(namesOf(leases), seen.keySet());
        assertEquals(Map.of(), pages(cluster.name, "", 6));
    }

    @Test
    public void recordsThatRunOrGoBetweenPagesHideNoOthers() {
        List<LockRequest> leases = claimAll(cluster.spec, tenants(24));
        releaseAll(cluster.a, leases);
        Set<String> staying = namesOf(leases.subList(0, 12));
        Map<String, LockRecord> seen = pages(cluster.name, "", 6, page -> {
            cluster.records(namesOf(leases.subList(12, 24))).values().stream()
                    .limit(4)
                    .forEach(cluster.b.provider()::delete);
            leases.subList(0, 12).forEach(lease -> cluster.b.run(lease.spec()));
        });
        assertTrue(seen.keySet().containsAll(staying), () -> "Only " + seen.keySet() + " of " + staying);
    }

    static List<String> tenants(int count) {
        return IntStream.range(0, count).mapToObj(i -> "tenant-" + i).toList();
    }

    static void releaseAll(Node node, List<LockRequest> leases) {
        List<Release> releases = leases.stream()
                .map(lease -> Release.of(lease, Outcome.SUCCEEDED).withState(STATE, "done"))
                .toList();
        assertEquals(Collections.nCopies(leases.size(), true), node.provider().release(releases));
    }

    private List<LockRequest> claimAll(LockSpec job, Collection<String> keys) {
        List<Claim> claims =
                keys.stream().map(key -> cluster.a.tick(job.withKey(key), null)).toList();
        cluster.a.provider().claim(claims).forEach(answer -> assertInstanceOf(Acquisition.Granted.class, answer));
        return claims.stream().map(Claim::request).toList();
    }

    private static Set<String> namesOf(List<LockRequest> leases) {
        return leases.stream().map(LockRequest::name).collect(toSet());
    }

    private Map<String, LockRecord> pages(String job, String prefix, int limit) {
        return pages(job, prefix, limit, page -> {});
    }

    /** The nodes take turns, as behind a load balancer: a cursor is the store's, not a node's. */
    private Map<String, LockRecord> pages(String job, String prefix, int limit, Consumer<StoreSnapshot> betweenPages) {
        Instant start = cluster.storeTime();
        Map<String, LockRecord> seen = new HashMap<>();
        Set<String> cursors = new HashSet<>();
        String cursor = null;
        do {
            Node node = cursors.size() % 2 == 0 ? cluster.a : cluster.b;
            RecordPage page = node.provider().page(job, prefix, cursor, limit);
            assertTrue(page.snapshot().records().size() <= limit, "A page is over its limit");
            assertFalse(page.snapshot().time().isBefore(start), "A page lacks the store's time");
            seen.putAll(page.snapshot().records());
            betweenPages.accept(page.snapshot());
            cursor = page.next().orElse(null);
            assertTrue(cursors.add(cursor), "The cursor went round in a circle");
        } while (cursor != null);
        return seen;
    }
}
