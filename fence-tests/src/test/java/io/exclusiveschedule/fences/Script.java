package io.exclusiveschedule.fences;

import io.exclusiveschedule.Lease;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.transaction.TransactionSystemException;

/** What the jobs do in the current test, beyond booking their tick. */
final class Script {

    interface Work {
        void run() throws Exception;
    }

    final List<Lease> calls = new CopyOnWriteArrayList<>();
    final AtomicBoolean loseNextCommitReply = new AtomicBoolean();
    private final Queue<Work> next = new ConcurrentLinkedQueue<>();
    private volatile Work otherwise = () -> {};
    private volatile List<String> keys = List.of("a");

    public List<String> keys() {
        return keys;
    }

    void setKeys(String... keys) {
        this.keys = List.of(keys);
    }

    /** One piece of work for each of the next calls. */
    void next(Work... work) {
        next.addAll(List.of(work));
    }

    void otherwise(Work work) {
        otherwise = work;
    }

    void play() throws Exception {
        calls.add(Lease.current());
        Objects.requireNonNullElse(next.poll(), otherwise).run();
    }

    /** For a transaction manager to call once the database has committed. */
    void committed() {
        if (loseNextCommitReply.getAndSet(false)) {
            throw new TransactionSystemException("The connection broke before the commit's reply");
        }
    }

    void clear() {
        calls.clear();
        next.clear();
        otherwise(() -> {});
        setKeys("a");
    }
}
