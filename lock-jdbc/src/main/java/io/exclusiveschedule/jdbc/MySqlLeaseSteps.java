package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockRequest;
import java.lang.reflect.Method;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.springframework.util.ReflectionUtils;

/**
 * MySQL and MariaDB have no {@code UPDATE ... RETURNING}, but the reply to an update carries the argument of
 * {@code LAST_INSERT_ID}. Here that is a {@link Verdict}'s code, or for a grant the token times four plus the attempt.
 * An attempt of 0 means that the tick does not follow from the token and must be read.
 */
final class MySqlLeaseSteps extends LeaseSteps {

    private static final int RADIX = Firing.MAX_ATTEMPTS + 1;

    private final Map<Firing.Kind, Sql.Template> grants;

    MySqlLeaseSteps(RecordRules rules) {
        super(rules);
        grants = templates(kind -> {
            String attempt = RecordRules.isInterval(kind)
                    ? "(" + rules.nextTick(kind) + " = " + rules.nextToken() + " DIV 1000)"
                    : rules.nextAttempt(kind);
            String packedGrant = rules.nextToken() + " * " + RADIX + " + " + attempt;
            return rules.grant(
                    kind, "LAST_INSERT_ID(" + rules.verdict(kind, packedGrant) + ") > " + Verdict.FREE.code());
        });
    }

    private record Reply(boolean granted, long value) {}

    @Override
    Optional<Acquisition> tryGrant(Session session, LockRequest request) throws SQLException {
        Reply reply = session.updateWithKeys(
                statement(grants, request), update -> new Reply(update.getUpdateCount() > 0, lastInsertId(update)));
        if (!reply.granted()) {
            return reply.value() <= Verdict.FREE.code()
                    ? Verdict.of((int) reply.value()).refusal()
                    : Optional.empty();
        }
        long token = reply.value() / RADIX;
        int attempt = (int) (reply.value() % RADIX);
        if (attempt == 0) {
            return Optional.of(readGrant(session, request));
        }
        Firing firing = request.firing();
        long tick = RecordRules.isInterval(firing.kind()) ? token / 1000 : firing.millis();
        return Optional.of(new Acquisition.Granted(
                token, firing.kind() == Firing.Kind.DIRECT ? null : Instant.ofEpochMilli(tick), attempt));
    }

    private static long lastInsertId(Statement update) throws SQLException {
        try (ResultSet keys = update.getGeneratedKeys()) {
            if (keys.next()) {
                return keys.getLong(1);
            }
        }
        // MySQL's own driver has no keys for an update that matched no row, but does have the value.
        Statement driversOwn = update.unwrap(Statement.class);
        Method getter = ReflectionUtils.findMethod(driversOwn.getClass(), "getLastInsertID");
        return getter != null && ReflectionUtils.invokeMethod(getter, driversOwn) instanceof Long id ? id : 0;
    }

    // A scan, which the optimiser prefers in a small table, would lock and wait for rows that were not asked for.
    @Override
    String tableByKey() {
        return super.tableByKey() + " FORCE INDEX (PRIMARY)";
    }
}
