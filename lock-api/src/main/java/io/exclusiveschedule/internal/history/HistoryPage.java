package io.exclusiveschedule.internal.history;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some of a job's runs, newest first.
 *
 * @param nextCursor null on the last page
 * @param after when the oldest entry that this page has looked at was granted, by the store's clock
 * @param through the same of the page before, so that the pages' times join up; on the first page, now
 */
public record HistoryPage(
        Instant storeTime, List<HistoryRun> runs, @Nullable String nextCursor, Instant after, Instant through) {}
