package io.exclusiveschedule.mongo;

import java.time.Instant;
import java.util.List;
import org.bson.BsonArray;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** Short spellings of BSON values and aggregation expressions. */
final class Bsons {

    static final String ID = "_id";

    private Bsons() {}

    static BsonDocument withId(String id) {
        return new BsonDocument(ID, new BsonString(id));
    }

    static BsonValue text(@Nullable String text) {
        return text == null ? BsonNull.VALUE : new BsonString(text);
    }

    static BsonValue nameOf(@Nullable Enum<?> constant) {
        return text(constant == null ? null : constant.name());
    }

    static BsonArray array(BsonValue... values) {
        return new BsonArray(List.of(values));
    }

    static BsonValue date(@Nullable Instant time) {
        return time == null ? BsonNull.VALUE : new BsonDateTime(time.toEpochMilli());
    }

    static boolean has(BsonDocument document, String field) {
        return !document.get(field, BsonNull.VALUE).isNull();
    }

    static Instant dateIn(BsonDocument document, String field) {
        return Instant.ofEpochMilli(document.getDateTime(field).getValue());
    }

    static @Nullable Instant dateOrNullIn(BsonDocument document, String field) {
        return has(document, field) ? dateIn(document, field) : null;
    }

    static String textIn(BsonDocument document, String field) {
        return document.getString(field).getValue();
    }

    static @Nullable String textOrNullIn(BsonDocument document, String field) {
        return has(document, field) ? textIn(document, field) : null;
    }

    /** In an expression, a value that stays what it is, even if it has text that begins with a dollar sign. */
    static BsonValue literal(BsonValue value) {
        return new BsonDocument("$literal", value);
    }

    static BsonDocument op(String operator, BsonValue... operands) {
        return new BsonDocument(operator, array(operands));
    }
}
