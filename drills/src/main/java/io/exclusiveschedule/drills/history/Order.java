package io.exclusiveschedule.drills.history;

/**
 * What an operator asked of a node.
 *
 * @param action what was asked
 * @param job of which job
 * @param node who was asked
 * @param span from just before the question until the answer
 * @param confirmed whether the answer said that it was done. If not, it may have been done all the same
 */
public record Order(Action action, Job job, String node, Span span, boolean confirmed) {

    /** The endpoint's actions that a drill uses. */
    public enum Action {
        PAUSE,
        RESUME,
        STOP,
        RETRY;

        /** As in an event's subject, and on a node's standard input. */
        public String of(Job job) {
            return this + " " + job;
        }
    }

    static Order of(Event asked, long answeredAt, boolean confirmed) {
        String[] words = asked.subject().split(" ", 2);
        return new Order(
                Action.valueOf(words[0]),
                Job.valueOf(words[1]),
                asked.node(),
                new Span(asked.time(), answeredAt),
                confirmed);
    }
}
