package io.exclusiveschedule.jdbc;

import static io.exclusiveschedule.jdbc.Requests.acquire;
import static io.exclusiveschedule.jdbc.Requests.direct;
import static io.exclusiveschedule.jdbc.Requests.held;
import static io.exclusiveschedule.jdbc.Requests.onTick;
import static io.exclusiveschedule.jdbc.Requests.recordOf;
import static io.exclusiveschedule.jdbc.Requests.refused;
import static io.exclusiveschedule.jdbc.Requests.release;
import static io.exclusiveschedule.jdbc.Requests.spec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.test.server.SqlServer.Kind;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

/** The released lock table after its upgrade script, with a row that fills every column and the released rights. */
@ParameterizedClass
@EnumSource
class FormatOneTest {
    private static final String FULL = "billing:Zoë😀";
    private static final Instant TICK = at(0);

    private final TestDatabase database;
    private final JdbcTemplate administrator;
    private final Account user;
    private final JdbcLockProvider provider;

    FormatOneTest(Kind kind) {
        database = new TestDatabase(kind);
        DataSource pool = database.pool();
        administrator = new JdbcTemplate(pool);
        administrator.execute("DROP TABLE IF EXISTS exclusive_lock");
        user = new Account(database, kind);
        String dialect = kind == Kind.MARIADB ? "mysql" : kind.name().toLowerCase(Locale.ROOT);
        new ResourceDatabasePopulator(
                        false,
                        false,
                        "UTF-8",
                        new ClassPathResource("format-1/lock-" + dialect + ".sql"),
                        new ClassPathResource("format-1/lock-rows.sql"),
                        new ClassPathResource(Table.RESOURCES + "lock-v1-to-v2-" + dialect + ".sql"))
                .execute(pool);
        provider = JdbcLockProvider.builder(user.pool())
                .timeLimit(TestDatabase.AMPLE_LIMIT)
                .build();
    }

    @AfterEach
    void disconnect() {
        administrator.execute("DROP TABLE exclusive_lock");
        database.close();
    }

    @Test
    void everyFieldOpensAndEveryJobGoesOn() {
        user.grant("SELECT, INSERT, UPDATE", "exclusive_lock");
        assertThat(provider.checkSetUp()).isEmpty();

        assertThat(recordOf(provider, FULL))
                .isEqualTo(new LockRecord(
                        FULL,
                        "billing",
                        new LockRecord.LeasePart(
                                1700000009000123L,
                                "owner-1",
                                "node-b",
                                at(9000),
                                at(10000),
                                at(69000),
                                at(10001),
                                Outcome.FAILED,
                                at(5002)),
                        new LockRecord.SchedulePart(TICK, 1700000001000456L, "node-a", at(1000), at(5001), 2),
                        true,
                        true,
                        at(5003),
                        null,
                        null));
        assertThat(acquire(provider, direct(FULL))).isEqualTo(refused(SkipReason.PAUSED));
        LockRecord paused = recordOf(provider, FULL);
        assertThat(provider.replace(paused, paused.withPaused(false))).isTrue();
        assertThat(acquire(provider, onTick(provider, direct(FULL)))).isInstanceOf(Acquisition.Granted.class);

        LockRequest oldLease = LockRequest.of(spec("running"), "owner-2", "node-a");
        assertThat(acquire(provider, direct("running"))).isEqualTo(refused(SkipReason.HELD));
        assertThat(provider.renew(List.of(oldLease))).containsExactly(Renewal.RENEWED);
        assertThat(release(provider, oldLease, Outcome.SUCCEEDED)).isTrue();

        assertThat(acquire(provider, onTick(provider, direct("abandoned"))))
                .isInstanceOfSatisfying(
                        Acquisition.Granted.class,
                        grant -> assertThat(grant.token()).isEqualTo(9000000000000001L));
        held(provider, "unused");
        held(provider, "new");
    }

    @Test
    void onlyDeletingNeedsAnotherRight() {
        user.grant("SELECT, INSERT, UPDATE", "exclusive_lock");
        LockRecord full = recordOf(provider, FULL);

        assertThat(provider.page("billing", "billing:", null, 10)
                        .snapshot()
                        .records()
                        .values())
                .containsExactly(full);
        assertThat(provider.replace(full, full.withPaused(false))).isTrue();
        List<Claim> claims = List.of(onTick(provider, direct(FULL)), onTick(provider, direct("new")));
        assertThat(provider.claim(claims)).hasOnlyElementsOfType(Acquisition.Granted.class);
        assertThat(provider.release(claims.stream().map(Claim::undo).toList())).containsExactly(true, true);

        assertThatThrownBy(() -> provider.delete(recordOf(provider, FULL)))
                .isInstanceOf(LockStoreException.class)
                .hasMessageContaining("grant DELETE");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT, UPDATE", "SELECT, INSERT", "INSERT, UPDATE"})
    void promise7_aUserWhoLacksOneOfTheReleasedRightsIsRefusedAndNothingIsWritten(String rights) {
        user.grant(rights, "exclusive_lock");
        List<Long> before = administrator.queryForList("SELECT token FROM exclusive_lock", Long.class);

        assertThat(provider.checkSetUp())
                .singleElement()
                .asString()
                .contains("exclusive_lock", "grant SELECT, INSERT and UPDATE");

        assertThat(administrator.queryForList("SELECT token FROM exclusive_lock", Long.class))
                .isEqualTo(before);
    }

    private static Instant at(long millis) {
        return Instant.ofEpochMilli(1_700_000_000_000L + millis);
    }
}
