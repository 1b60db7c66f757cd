package io.exclusiveschedule;

/** The rule for names, which every store can keep exactly. */
final class LockNames {

    private static final int MAX_LENGTH = 200;
    private static final int SHOWN_LENGTH = 60;

    private LockNames() {}

    static String checked(String name) {
        int length = name.codePointCount(0, name.length());
        if (length == 0 || length > MAX_LENGTH) {
            throw refusal(name, "has " + length + " characters: use 1 to " + MAX_LENGTH);
        }
        if (isBlank(name.codePointAt(0)) || isBlank(name.codePointBefore(name.length()))) {
            throw refusal(name, "begins or ends with a blank: remove it");
        }
        if (name.codePoints().anyMatch(LockNames::isUnprintable)) {
            throw refusal(name, "has a control character or half a surrogate pair: remove it");
        }
        return name;
    }

    private static boolean isBlank(int codePoint) {
        return Character.isWhitespace(codePoint) || Character.isSpaceChar(codePoint);
    }

    private static boolean isUnprintable(int codePoint) {
        return switch (Character.getType(codePoint)) {
            case Character.CONTROL, Character.SURROGATE, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
                true;
            default -> false;
        };
    }

    // The name is escaped and cut because it may be a caller's argument, and the message ends up in a log.
    private static IllegalArgumentException refusal(String name, String fault) {
        StringBuilder shown = new StringBuilder();
        name.codePoints()
                .limit(SHOWN_LENGTH)
                .forEach(c -> shown.append(isUnprintable(c) ? "\\u%04x".formatted(c) : Character.toString(c)));
        if (name.codePointCount(0, name.length()) > SHOWN_LENGTH) {
            shown.append("...");
        }
        return new IllegalArgumentException("The lock name \"" + shown + "\" " + fault);
    }
}
