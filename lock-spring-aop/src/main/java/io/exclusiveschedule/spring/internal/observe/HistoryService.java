package io.exclusiveschedule.spring.internal.observe;

import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.internal.history.HistoryReader;
import io.exclusiveschedule.internal.history.HistoryRecorder;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.internal.runtime.Store;
import io.exclusiveschedule.spring.internal.runtime.StoreExtension;
import io.exclusiveschedule.spring.internal.settings.HistorySettings;
import io.exclusiveschedule.spring.internal.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the history of every store that has one, while history is on. */
public final class HistoryService implements StoreExtension {
    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);
    private static final String SWITCH = Settings.PREFIX + "history.enabled";

    private record Kept(HistoryStore store, HistoryRecorder recorder, HistoryReader reader) {}

    private final HistorySettings settings;
    private final Map<Store, Kept> kept = new ConcurrentHashMap<>();

    public HistoryService(HistorySettings settings) {
        this.settings = settings;
    }

    /** Even then, a store may have none. */
    public boolean isOn() {
        return settings.enabled();
    }

    /** Empty while history is off, and for a store that has none. */
    public Optional<HistoryReader> readerOf(Store store) {
        return Optional.ofNullable(kept.get(store)).map(Kept::reader);
    }

    /** Why {@link #readerOf} is empty, with the cure. */
    public String whyNone(Store store) {
        return isOn()
                ? store.provider() + " keeps no history. Have it return one from asHistory()"
                : "History is off. Set " + SWITCH + "=true";
    }

    long dropped() {
        return kept.values().stream().mapToLong(one -> one.recorder().dropped()).sum();
    }

    @Override
    public void attach(Store store) {
        if (!isOn()) {
            return;
        }
        HistoryStore history = store.provider().asHistory().orElse(null);
        if (history == null) {
            log.warn("{}, or set {}=false", whyNone(store), SWITCH);
            return;
        }
        HistoryRecorder recorder = new HistoryRecorder(
                history,
                settings.limits(),
                settings.exceptionText(),
                store.leases().workers());
        HistoryReader reader = new HistoryReader(store.provider(), history, settings.limits());
        kept.put(store, new Kept(history, recorder, reader));
        store.leases().observe(recorder);
    }

    @Override
    public List<String> checkSetUp(Store store) {
        return Optional.ofNullable(kept.get(store)).stream()
                .flatMap(one -> one.store().checkSetUp().stream())
                .map(problem -> problem + ". To do without history, set " + SWITCH + "=false")
                .toList();
    }

    @Override
    public void detach(Store store) {
        Optional.ofNullable(kept.get(store)).ifPresent(one -> one.recorder().close());
    }
}
