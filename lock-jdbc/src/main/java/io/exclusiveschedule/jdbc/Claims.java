package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockRecord;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** {@link Claim#applyTo} in SQL. */
final class Claims {

    private static final List<Parameter<Claim>> OF_EVERY_CLAIM = List.of(
            Parameter.exactText("name", Claims::nameOf),
            Parameter.exactText("job", claim -> claim.request().spec().job()),
            Parameter.text("owner", claim -> claim.request().owner()),
            Parameter.text("node", claim -> claim.request().node()),
            Parameter.number(
                    "lease", claim -> claim.request().spec().lockAtMostFor().toMillis()),
            Parameter.number(
                    "gap", claim -> claim.request().spec().lockAtLeastFor().toMillis()));

    private static final List<Parameter<Claim>> OF_A_TICK = List.of(
            Parameter.number("tick", claim -> claim.tick().toEpochMilli()),
            Parameter.number("attempt", claim -> (long) claim.attempt()),
            Parameter.exactText("state", Claim::state),
            Parameter.number("expected_token", Claim::expectedToken),
            Parameter.text("expected_outcome", claim -> Objects.toString(claim.expectedOutcome(), null)),
            Parameter.exactText("expected_state", Claim::expectedState));

    /** The update, and the same as one statement that also returns the records, if the database has such a thing. */
    private record Grant(Update.Statement<Claim> update, Optional<Update.Statement<Claim>> answering) {}

    private final Home home;
    private final Grant direct;
    private final Grant ofTick;

    Claims(Home home) {
        this.home = home;
        String now = home.vendor().epochMillis();
        String token = "GREATEST(token + 1, " + home.vendor().epochMicros() + ")";
        List<String> lease = List.of(
                "token = " + token,
                "owner = {owner}",
                "node = {node}",
                "started_at = " + now,
                "locked_until = " + now + " + {lease}",
                "not_before = " + now + " + {gap}",
                "finished_at = NULL",
                "outcome = NULL",
                "stop_requested = 0");
        List<String> schedule = List.of(
                "tick = {tick}",
                "attempt = {attempt}",
                "tick_token = " + token,
                "tick_node = {node}",
                "tick_started_at = " + now,
                "tick_finished_at = NULL",
                "state = {state}");
        // A run that asked for no lockAtLeastFor binds nobody, even if the clock has stepped back.
        String free = "paused = 0 AND NOT (" + Rows.isHeld(home.vendor())
                + ") AND (not_before = started_at OR not_before <= " + now + ")";
        String asExpected = "token = {expected_token} AND " + Rows.same("outcome", "{expected_outcome}") + " AND "
                + Rows.same("state", "{expected_state}");
        direct = grant(new Update<>(lease, free, OF_EVERY_CLAIM));
        ofTick = grant(
                new Update<>(both(schedule, lease), asExpected + " AND " + free, both(OF_EVERY_CLAIM, OF_A_TICK)));
    }

    private Grant grant(Update<Claim> update) {
        return new Grant(
                home.vendor().update(home.table(), update),
                home.vendor().updateAndSelect(home.table(), update, Records.timeAndColumns(home.vendor())));
    }

    List<Acquisition> claim(Session session, List<Claim> claims) throws SQLException {
        Records found = new Records();
        create(session, claims, Claims::expectsNoRecord);
        apply(session, claims, found);
        // A direct claim expects nothing, so only now is it known to need a row, or to have met a rival that is gone.
        List<Claim> again = claims.stream()
                .filter(claim -> claim.isDirect() && looksFree(claim, found))
                .toList();
        if (!again.isEmpty()) {
            create(session, again, claim -> !found.byName().containsKey(nameOf(claim)));
            apply(session, again, found);
        }
        return claims.stream().map(claim -> answer(claim, found)).toList();
    }

    private void create(Session session, List<Claim> claims, Predicate<Claim> lacksRow) throws SQLException {
        List<Claim> lacking = claims.stream().filter(lacksRow).toList();
        for (List<Claim> batch :
                Batches.byName(lacking, Claims::nameOf, home.vendor().longestList())) {
            List<List<String>> rows = batch.stream()
                    .map(claim -> List.of(nameOf(claim), claim.request().spec().job()))
                    .toList();
            home.vendor().insertAbsent(session, "INTO " + home.table() + " (name, job)", rows);
        }
    }

    private void apply(Session session, List<Claim> claims, Records found) throws SQLException {
        apply(session, direct, claims.stream().filter(Claim::isDirect).toList(), found);
        apply(
                session,
                ofTick,
                claims.stream().filter(claim -> !claim.isDirect()).toList(),
                found);
    }

    private void apply(Session session, Grant grant, List<Claim> claims, Records found) throws SQLException {
        for (List<Claim> batch :
                Batches.byName(claims, Claims::nameOf, home.vendor().largestUpdate())) {
            List<String> names = batch.stream().map(Claims::nameOf).toList();
            names.forEach(found.byName()::remove);
            if (grant.answering().isPresent()) {
                session.query(grant.answering().get().of(session, batch), found::add);
                found.ensureTime(session);
            } else {
                int written = session.update(grant.update().of(session, batch));
                found.fetch(session, names);
                requireGranted(batch, written, found);
            }
        }
    }

    /** As a failure the grants are undone. As a refusal they would be held by nobody. */
    private static void requireGranted(List<Claim> claims, int written, Records found) throws SQLException {
        long granted = claims.stream()
                .filter(claim -> answer(claim, found) instanceof Acquisition.Granted)
                .count();
        if (granted < written) {
            throw new SQLException("a grant was gone when it was read back: see that reads go to the primary");
        }
    }

    private static Acquisition answer(Claim claim, Records found) {
        return Acquisition.of(claim, found.byName().get(nameOf(claim)), found.time());
    }

    private static boolean expectsNoRecord(Claim claim) {
        return !claim.isDirect() && claim.expectedToken() == 0 && claim.expectedState() == null;
    }

    private static boolean looksFree(Claim claim, Records found) {
        LockRecord record = found.byName().get(nameOf(claim));
        return record == null || record.obstacle(found.time()).isEmpty();
    }

    private static String nameOf(Claim claim) {
        return claim.request().name();
    }

    private static <T> List<T> both(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
