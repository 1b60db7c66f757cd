package io.exclusiveschedule.spring.test;

import io.exclusiveschedule.Lease;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.stereotype.Component;

/** Tells a test's jobs which keys there are and which calls fail, and notes each call with its tick. */
@Component("script")
public final class Script {

    final List<String> calls = Collections.synchronizedList(new ArrayList<>());
    final Set<String> failing = ConcurrentHashMap.newKeySet();
    final List<String> keys = new CopyOnWriteArrayList<>();

    void clear() {
        calls.clear();
        failing.clear();
        keys.clear();
        keys.addAll(List.of("a", "b", "c"));
    }

    public List<String> keys() {
        failIfBroken("keys");
        return keys;
    }

    void call(String what) {
        calls.add(what + " " + Lease.current().tick().map(Instant::toString).orElse("by hand"));
        failIfBroken(what);
    }

    private void failIfBroken(String what) {
        if (failing.contains(what)) {
            throw new IllegalStateException(what + " is broken");
        }
    }
}
