package io.exclusiveschedule.redis.testing;

import static io.exclusiveschedule.redis.testing.Requests.PATIENT;
import static io.exclusiveschedule.redis.testing.Requests.acquire;
import static io.exclusiveschedule.redis.testing.Requests.change;
import static io.exclusiveschedule.redis.testing.Requests.hold;
import static io.exclusiveschedule.redis.testing.Requests.job;
import static io.exclusiveschedule.redis.testing.Requests.newJob;
import static io.exclusiveschedule.redis.testing.Requests.recordKey;
import static io.exclusiveschedule.redis.testing.Requests.recordOf;
import static io.exclusiveschedule.redis.testing.Requests.recordsOf;
import static io.exclusiveschedule.redis.testing.Requests.request;
import static io.exclusiveschedule.redis.testing.Requests.tick;
import static io.exclusiveschedule.redis.testing.Requests.token;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.test.server.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Passwords and ACLs, and the data and the ACL of the first release. */
abstract class RightsSuite<P extends LockProvider> extends BackendFixture<P> {

    /** Rules of this backend's documented ACL that start-up cannot miss, since its client needs them first. */
    protected List<String> rulesOfTheClient() {
        return List.of();
    }

    /** What start-up finds in an application with this job. */
    final List<String> startUp(P provider, String job) {
        List<String> problems = provider.checkSetUp();
        return problems.isEmpty() ? provider.checkLock(job) : problems;
    }

    /** A client that has not logged in yet. */
    protected P connectLazily(Target target) {
        return connect(target, PATIENT);
    }

    @Test
    void theDocumentedAclIsEnough() throws IOException {
        RedisServer server = closer.add(RedisServer.start());

        assertThat(startUp(connectWithAcl(server, documentedAcl()), "billing-report"))
                .isEmpty();
        tourWithAcl(server, documentedAcl());
    }

    @Test
    void theDocumentedAclHasNothingToSpare() throws IOException {
        RedisServer server = closer.add(RedisServer.start());
        assumeTrue(
                server.command("INFO", "server").matches("(?s)(?!.*valkey_version).*redis_version:7.*"),
                "the libraries choose other commands on other servers");
        List<String> acl = documentedAcl();
        List<String> spare = new ArrayList<>();
        for (String grant : acl.stream().filter(rule -> rule.matches("[+~&].*")).toList()) {
            List<String> smaller =
                    acl.stream().filter(rule -> !rule.equals(grant)).toList();
            if (catchThrowable(() -> tourWithAcl(server, smaller)) == null) {
                spare.add(grant);
            }
        }
        assertThat(spare).isEmpty();
    }

    @Test
    void promise7_aUserWhoMayNotRunScriptsStopsStartUp() {
        P provider = connectWithAcl(
                closer.add(RedisServer.start()),
                List.of("on", ">" + Target.PASSWORD, "~*", "&*", "+@all", "-@scripting"));

        assertThat(provider.checkSetUp()).singleElement().asString().contains("ACL", "NOPERM");
    }

    @Test
    void promise7_aUserWhoLacksAnyRuleOfTheDocumentedAclStopsStartUp() throws IOException {
        RedisServer server = closer.add(RedisServer.start());

        for (String rule : documentedAcl()) {
            if (rule.matches("[+~&].*") && !rulesOfTheClient().contains(rule)) {
                assertThat(startUp(connectWithAcl(server, aclWithout(rule)), "billing-report"))
                        .as("without %s", rule)
                        .isNotEmpty()
                        .allMatch(problem -> problem.contains("grant the ACL"));
            }
        }
        assertThat(server.command("DBSIZE")).as("keys left by the checks").isEqualTo("0");
    }

    @Test
    void promise7_aWrongOrMissingPasswordStopsStartUp() {
        RedisServer server = closer.add(RedisServer.start("--requirepass", "other"));

        for (Target target : List.of(Target.of(server).as("default"), Target.of(server))) {
            assertThat(connectLazily(target).checkSetUp())
                    .singleElement()
                    .asString()
                    .contains("password")
                    .containsPattern("WRONGPASS|NOAUTH|unauthenticated")
                    .doesNotContain(Target.PASSWORD);
        }
    }

    @Test
    void recordsOfFormat1OpenWholeAndGoOnRunningUnderTheReleasedAcl() throws IOException {
        RedisServer server = closer.add(RedisServer.start());
        FormatOneFiles.load(server, "records.txt", UnaryOperator.identity());
        List<String> acl = aclIn(FormatOneFiles.FOLDER + "acl.txt");
        P provider = connectWithAcl(server, acl);
        LockSpec report = job("billing-report");

        assertThat(recordsOf(provider, report.name()))
                .containsOnlyKeys("billing-report-zürich", "billing-report-unused");
        assertThat(provider.read(List.of(report.name(), "billing-report-zürich", "billing-report-unused"))
                        .records()
                        .values())
                .containsExactlyInAnyOrder(
                        new LockRecord(
                                report.name(),
                                report.name(),
                                new LockRecord.LeasePart(
                                        1_700_000_001_000_123L,
                                        "owner-1",
                                        "node-1",
                                        at(1000),
                                        at(2000),
                                        at(3000),
                                        at(4000),
                                        Outcome.STOPPED,
                                        at(500)),
                                new LockRecord.SchedulePart(
                                        at(100), 1_700_000_000_200_456L, "node-2", at(200), at(300), 2),
                                true,
                                true,
                                at(400),
                                null,
                                null),
                        new LockRecord(
                                "billing-report-zürich",
                                report.name(),
                                new LockRecord.LeasePart(
                                        1_700_000_001_000_789L,
                                        "owner-3",
                                        "node-3",
                                        at(1000),
                                        at(2000),
                                        at(1000),
                                        null,
                                        null,
                                        null),
                                new LockRecord.SchedulePart(
                                        at(900), 1_700_000_001_000_789L, "node-3", at(1000), null, 1),
                                false,
                                false,
                                null,
                                null,
                                null),
                        LockRecord.blank("billing-report-unused", report.name()).withPaused(true));

        assertThat(acquire(provider, request(report))).isEqualTo(new Acquisition.Refused(SkipReason.PAUSED));
        change(provider, report.name(), record -> record.withPaused(false));
        assertThat(token(acquire(provider, tick(report, recordOf(provider, report.name())))))
                .isGreaterThan(1_700_000_001_000_123L);
        LockSpec zurich = report.withDynamicName("billing-report-zürich");
        token(acquire(provider, tick(zurich, recordOf(provider, zurich.name()))));
        LockRecord unused =
                LockRecord.blank("billing-report-unused", report.name()).withPaused(true);
        assertThat(provider.delete(unused)).isTrue();
        assertThat(startUp(provider, report.name())).isEmpty();
        tourWithAcl(server, acl);
    }

    private static Instant at(long millis) {
        return Instant.ofEpochMilli(1_700_000_000_000L + millis);
    }

    private void tourWithAcl(RedisServer server, List<String> rules) {
        P provider = connectWithAcl(server, rules);
        LockSpec spec = job("billing-" + newJob().name());
        tour(provider, spec);
        // With no record in the way, a library backend finds its library's lock taken.
        hold(provider, spec);
        server.command("DEL", recordKey(spec.name()));
        acquire(provider, request(spec));
    }

    final P connectWithAcl(RedisServer server, List<String> rules) {
        return connect(withAcl(server, rules), PATIENT);
    }

    protected final Target withAcl(RedisServer server, List<String> rules) {
        server.command("SCRIPT", "FLUSH");
        server.command(Stream.concat(Stream.of("ACL", "SETUSER", aclUser(), "reset"), rules.stream())
                .toArray(String[]::new));
        return Target.of(server).as(aclUser());
    }

    protected final List<String> documentedAcl() throws IOException {
        return aclIn("../docs/backends.md");
    }

    private List<String> aclWithout(String rule) throws IOException {
        assertThat(documentedAcl()).contains(rule);
        return documentedAcl().stream().filter(other -> !other.equals(rule)).toList();
    }

    final List<String> aclIn(String file) throws IOException {
        String start = "ACL SETUSER " + aclUser() + " ";
        String line = Files.readAllLines(Path.of(file)).stream()
                .filter(text -> text.startsWith(start))
                .findFirst()
                .orElseThrow();
        return List.of(line.substring(start.length()).split(" "));
    }
}
