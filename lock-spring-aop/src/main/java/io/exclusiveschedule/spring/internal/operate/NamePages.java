package io.exclusiveschedule.spring.internal.operate;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.RecordPage;
import io.exclusiveschedule.StoreSnapshot;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the records of a job's dynamic names. The one under its declared name, which holds its pause, is not among them. */
final class NamePages {

    private static final int MOST_READS = 10;

    private NamePages() {}

    static RecordPage one(Target name) {
        StoreSnapshot snapshot = name.read();
        LockRecord record = snapshot.records().get(name.lock());
        if (record == null) {
            throw name.noRecord();
        }
        return RecordPage.of(new StoreSnapshot(snapshot.time(), Map.of(record.name(), record)), null);
    }

    static RecordPage page(KnownJob job, @Nullable String cursor, int limit) {
        Map<String, LockRecord> records = new HashMap<>();
        String next = cursor;
        // A store may give short and empty pages.
        for (int reads = 1; ; reads++) {
            RecordPage page = read(job, next, limit - records.size());
            records.putAll(page.snapshot().records());
            next = page.next().orElse(null);
            if (next == null || records.size() >= limit || reads == MOST_READS) {
                return RecordPage.of(new StoreSnapshot(page.snapshot().time(), records), next);
            }
        }
    }

    private static RecordPage read(KnownJob job, @Nullable String cursor, int limit) {
        return job.ask(() -> {
            try {
                return job.store().provider().page(job.name(), NameTemplate.prefix(job.name()), cursor, limit);
            } catch (IllegalArgumentException invalid) {
                throw Refusal.badCursor(String.valueOf(cursor));
            }
        });
    }
}
