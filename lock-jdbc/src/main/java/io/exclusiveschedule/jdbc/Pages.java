package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.RecordPage;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a job's records in the order of the primary key, since {@code job} has no index. */
record Pages(Session session) {
    private static final String CURSOR = "after:";

    /** The last name of the page that gave this cursor. */
    static String nameIn(String cursor) {
        if (!cursor.startsWith(CURSOR) || cursor.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException(
                    "The cursor is none of this store's: pass the one from the previous page, or none for the first");
        }
        return cursor.substring(CURSOR.length());
    }

    RecordPage read(String job, String prefix, @Nullable String after, int limit) throws SQLException {
        Home home = session.home();
        Map<String, String> conditions = new LinkedHashMap<>();
        conditions.put("job = %s", job);
        conditions.put("name <> %s", job);
        if (after != null) {
            conditions.put("name > %s", after);
        }
        if (home.vendor().isBuiltIn() && !prefix.isEmpty()) {
            // Their names sort by code point. Not LIKE, which keeps PostgreSQL's cached plan off the index and has
            // missed emoji on MySQL.
            conditions.put("name >= %s", prefix);
            firstBeyond(prefix).ifPresent(end -> conditions.put("name < %s", end));
        } else if (!prefix.isEmpty()) {
            conditions.put("name LIKE %s ESCAPE '!'", prefix.replaceAll("[!%_]", "!$0") + "%");
        }
        String select = "SELECT " + Records.timeAndColumns(home.vendor()) + " FROM " + home.tableByKey()
                + " WHERE "
                + String.join(" AND ", conditions.keySet()).replace("%s", home.exactText())
                + " ORDER BY name";
        Records found = session.query(new Sql(select, List.copyOf(conditions.values())), limit, new Records()::add);
        List<String> names = List.copyOf(found.byName().keySet());
        if (names.isEmpty()) {
            return RecordPage.of(Records.read(session, List.of()), null);
        }
        // MySQL pads with blanks when it compares, so "a" is in the range of the prefix "a ".
        names.stream().filter(name -> !name.startsWith(prefix)).forEach(found.byName()::remove);
        return RecordPage.of(found.snapshot(), names.size() < limit ? null : CURSOR + names.get(limit - 1));
    }

    /** The lowest text above all that begin with the prefix, if there is one. */
    private static Optional<String> firstBeyond(String prefix) {
        if (prefix.isEmpty()) {
            return Optional.empty();
        }
        int last = prefix.codePointBefore(prefix.length());
        String head = prefix.substring(0, prefix.length() - Character.charCount(last));
        if (last == Character.MAX_CODE_POINT) {
            return firstBeyond(head);
        }
        int next = last + 1 == Character.MIN_SURROGATE ? Character.MAX_SURROGATE + 1 : last + 1;
        return Optional.of(head + Character.toString(next));
    }
}
