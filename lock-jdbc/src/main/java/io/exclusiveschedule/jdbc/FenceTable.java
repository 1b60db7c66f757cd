package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.Receipt;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.util.function.SingletonSupplier;

/**
 * The highest token that has started under each name, and its receipt. A checkpoint has a name of its own. This adds
 * the statements that borrow a connection.
 */
final class FenceTable extends JdbcGuard {

    private static final String STANDING = "token, tick, window_end";
    private static final int PAGE_SIZE = 1_000;
    private static final Update<Map.Entry<String, Long>> RAISE = new Update<>(
            "name",
            List.of("token = {token}"),
            "token < {token}",
            List.of(Parameter.exactText("name", Map.Entry::getKey), Parameter.number("token", Map.Entry::getValue)));

    private final Supplier<Update.Statement<Map.Entry<String, Long>>> raiseOfOne = SingletonSupplier.of(
            () -> database.home().vendor().update(database.home().table(), RAISE));
    private final Supplier<Optional<Update.Statement<Map.Entry<String, Long>>>> raiseOfMany =
            SingletonSupplier.of(() -> {
                Home home = database.home();
                return home.vendor().updateUnlockedRows(home.table(), RAISE, STANDING + ", name");
            });

    FenceTable(List<FencedManager> managers, Settings settings) {
        super(
                managers,
                new Database(
                        managers.get(0).dataSource(),
                        new Table("fence", "exclusive_fence", "name, " + STANDING + ", checkpoint", "name, token"),
                        settings));
        if (database.connections().areRouted()) {
            throw new SetUpException(
                    "The DataSource of the fence's transaction manager routes between databases, but the"
                            + " fence needs one fixed database: name another manager in"
                            + " exclusive-schedule.fence.transaction-manager, or check Lease.current().token() in the job's own SQL");
        }
    }

    @Override
    public List<String> checkSetUp() {
        listen();
        return database.checkSetUp(session -> List.of());
    }

    /** Writes only a higher token: under REPEATABLE READ any write would fail the rightful holder's transaction. */
    @Override
    public Optional<Receipt> raise(String name, long token) {
        return database.callOften("raise the fence", session -> {
            Home home = session.home();
            Sql raise = raiseOfOne.get().of(session, List.of(Map.entry(name, token)));
            String returning = home.vendor().returning(STANDING);
            // Ends at the latest with the call's time limit.
            while (true) {
                Standing standing = Standing.NONE;
                if (returning.isEmpty()) {
                    session.update(raise);
                } else {
                    standing = session.query(raise.between("", returning), Standing::in);
                }
                standing = standing.token == 0 ? read(session, name) : standing;
                if (standing.token >= token) {
                    return standing.token == token ? Optional.of(standing.receipt) : Optional.empty();
                }
                String insert = "INSERT INTO " + home.table() + " (token, name) VALUES (?, " + home.exactText() + ")";
                if (home.vendor().insertNew(session, Sql.of(insert, token, name))) {
                    return Optional.of(Receipt.NONE);
                }
            }
        });
    }

    @Override
    public Map<String, Receipt> raiseTogether(Map<String, Long> tokens) {
        Map<String, Receipt> raised = new HashMap<>();
        raiseOfMany
                .get()
                .ifPresent(statement -> database.callOften(
                                "raise the fence",
                                session -> session.list(
                                        statement.of(session, List.copyOf(tokens.entrySet())),
                                        0,
                                        row -> Map.entry(row.getString("name"), Standing.at(row).receipt)))
                        .forEach(entry -> raised.put(entry.getKey(), entry.getValue())));
        return raised;
    }

    // The caller may be in a transaction, and such transactions may hold all of the pool's connections.
    @Override
    public Optional<String> readCheckpoint(Slot slot) {
        return database.callForLease("read a checkpoint", session -> {
            String select = "SELECT checkpoint FROM " + session.table() + " WHERE tick = ? AND "
                    + session.home().is("name");
            return session.text(Sql.of(select, slot.work(), slot.entry()));
        });
    }

    @Override
    public void sweep(long belowToken, Function<String, List<String>> unwanted) {
        Home home = database.home();
        String idle = " FROM " + home.table() + " WHERE token < ? AND name";
        String select = "SELECT name" + idle + " > " + home.exactText() + " ORDER BY name";
        String delete = "DELETE" + idle + " = " + home.exactText();
        List<String> page = List.of("");
        while (!page.isEmpty()) {
            Sql next = Sql.of(select, belowToken, page.get(page.size() - 1));
            page = database.call("list the fence", session -> session.list(next, PAGE_SIZE, row -> row.getString(1)));
            page.stream()
                    .flatMap(name -> unwanted.apply(name).stream())
                    .forEach(name -> database.call(
                            "sweep the fence", session -> session.update(Sql.of(delete, belowToken, name))));
        }
    }

    @Override
    protected long committedToken(String name) {
        return database.call("read the fence", session -> read(session, name)).token;
    }

    private static Standing read(Session session, String name) throws SQLException {
        String select = "SELECT " + STANDING + " FROM " + session.table() + " WHERE "
                + session.home().is("name");
        return session.query(Sql.of(select, name), Standing::in);
    }

    private record Standing(long token, Receipt receipt) {

        /** What a name without a row reads as. Real tokens are higher. */
        static final Standing NONE = new Standing(0, Receipt.NONE);

        static Standing in(ResultSet row) throws SQLException {
            return row.next() ? at(row) : NONE;
        }

        static Standing at(ResultSet row) throws SQLException {
            return new Standing(row.getLong(1), Receipt.ofMillis(row.getLong(2), row.getLong(3)));
        }
    }
}
