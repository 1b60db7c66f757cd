package io.exclusiveschedule.demo;

/** Why the demo fails, as the rest of the sentence that begins with "FAIL: ". */
final class Failure extends Exception {
    private static final long serialVersionUID = 1L;

    final String why;

    Failure(String why) {
        super(why);
        this.why = why;
    }
}
