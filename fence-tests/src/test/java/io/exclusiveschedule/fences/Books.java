package io.exclusiveschedule.fences;

import java.util.List;

/** What the jobs write to. It has no unique key, so only a receipt keeps an entry from being there twice. */
interface Books {

    void add(String entry);

    List<String> entries();

    void clear();

    /** The names in {@code exclusive_fence}. */
    List<String> fenceNames();
}
