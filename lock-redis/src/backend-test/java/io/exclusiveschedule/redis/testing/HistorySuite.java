package io.exclusiveschedule.redis.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryLimits;
import io.exclusiveschedule.HistoryQuery;
import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.test.server.RedisServer;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The history through each backend's client, under the manual's ACL and on a Cluster. */
abstract class HistorySuite<P extends LockProvider> extends RightsSuite<P> {
    @Test
    void historyNeedsTheRulesThatTheManualAddsAndNoOthers() throws IOException {
        RedisServer server = closer.add(RedisServer.start());
        List<String> added = aclIn("../docs/history.md");
        List<String> all =
                Stream.concat(documentedAcl().stream(), added.stream()).toList();

        tourOfTheHistory(connectWithAcl(server, all));

        for (String rule : added) {
            P provider = connectWithAcl(
                    server, all.stream().filter(other -> !other.equals(rule)).toList());
            assertThat(provider.checkSetUp()).isEmpty();
            assertThat(provider.asHistory().orElseThrow().checkSetUp())
                    .singleElement()
                    .asString()
                    .contains(rule, "ACL");
        }
    }

    @Test
    void onAClusterTheHistoriesOfManyJobsShareACall() {
        tourOfTheHistory(connect(Target.cluster(), Requests.PATIENT));
    }

    private void tourOfTheHistory(P provider) {
        HistoryStore history = provider.asHistory().orElseThrow();
        HistoryLimits limits = HistoryLimits.defaults().withMaxSuccesses(1);
        Instant now = Instant.now();
        List<String> jobs = List.of("{a}" + job.name(), "}b{\u8acb\ud83d\udd12" + job.name());
        assertThat(history.checkSetUp()).isEmpty();

        List<HistoryEntry> ends = List.of();
        for (long token : List.of(now.toEpochMilli() * 1_000, now.toEpochMilli() * 1_000 + 1)) {
            List<HistoryEntry> starts = jobs.stream()
                    .map(name -> HistoryEntry.started(name, name, token, "node", now))
                    .toList();
            ends = starts.stream()
                    .map(start -> start.withEnd(Outcome.SUCCEEDED, now))
                    .toList();
            history.write(starts, limits);
            history.write(ends, limits);
        }
        history.prune(jobs, limits);

        assertThat(history.read(HistoryQuery.newest(jobs.get(1), 5))).containsExactly(ends.get(1));
        assertThat(history.latest(jobs, 5))
                .isEqualTo(Map.of(jobs.get(0), List.of(ends.get(0)), jobs.get(1), List.of(ends.get(1))));
    }
}
