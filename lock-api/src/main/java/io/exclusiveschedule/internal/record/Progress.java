package io.exclusiveschedule.internal.record;

import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.LockRecord;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How far a run has come.
 *
 * @param total 0 if it is not known
 */
public record Progress(long done, long total) {

    private static final long MOST = 999_999_999_999_999_999L;
    private static final Pattern TEXT = Pattern.compile("(\\d+) (\\d{1,18})/(\\d{1,18})");

    /** That of the record's latest run. The field outlasts a run, and so carries its token. */
    public static Optional<Progress> of(LockRecord record) {
        LockRecord.LeasePart lease = record.lease();
        Matcher text = TEXT.matcher(requireNonNullElse(record.progress(), ""));
        return lease != null && text.matches() && text.group(1).equals(Long.toString(lease.token()))
                ? Optional.of(new Progress(Long.parseLong(text.group(2)), Long.parseLong(text.group(3))))
                : Optional.empty();
    }

    public String text(long token) {
        return token + " " + inRange(done) + "/" + inRange(total);
    }

    private static long inRange(long count) {
        return Math.max(0, Math.min(count, MOST));
    }
}
