package io.exclusiveschedule.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.aot.hint.annotation.Reflective;

/**
 * Runs a method on one node at a time, and a {@code @Scheduled} one once per tick. The other nodes skip; they never
 * wait. A JVM that is frozen can outlive its lease, so guard data that matters with {@link #fenced}.
 *
 * <p>The lock is renewed for as long as the work lasts, including a returned future or a subscription, and the job is
 * interrupted before anyone else may start. A skipped method returns nothing, {@code null}, an empty {@code Optional},
 * a completed future or an empty publisher. A call from within the same bean is locked only where the AspectJ aspect is
 * woven in; otherwise start-up refuses it.
 *
 * <p>Text attributes take placeholders. Durations are written {@code 30s}, {@code PT30S} or {@code 30000}. Where
 * {@link #lockAtMostFor}, {@link #lockAtLeastFor}, {@link #maxRunTime} or {@link #condition} is empty, its value comes
 * from the {@code exclusive-schedule.defaults} properties. Usable as a meta-annotation.
 *
 * @see io.exclusiveschedule.Lease#current()
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Reflective
public @interface ExclusiveSchedule {

    /**
     * The lock; by default the bean's full class name, a dot and the method's name. Parts in {@code #{...}} are SpEL
     * over the arguments, worked out at each call.
     */
    String name() default "";

    /**
     * The lease: the longest that the lock outlives a dead holder. It does not limit the job. 30 seconds by default.
     */
    String lockAtMostFor() default "";

    /** No run of this name starts sooner than this after the last start, even after a crash. */
    String lockAtLeastFor() default "";

    /** After this long the job is interrupted and renewal stops, so a hung job cannot hold the lock for ever. */
    String maxRunTime() default "";

    /** With false, runs still never overlap, but every node that finds the lock free runs the job. */
    boolean oncePerTick() default true;

    /**
     * Whether the job's Spring transactions roll back once a newer holder has started. Needs {@code lock-jdbc} for SQL
     * transactions, or {@code lock-mongo} for MongoDB's.
     */
    boolean fenced() default false;

    /**
     * Whether a tick is run again if its holder died, lost its lease or was cut off by shutdown; three attempts in all,
     * and one more for each delay of {@link #retryAfter}. The job must be idempotent.
     */
    boolean rerunAbandoned() default false;

    /** Runs the latest cron tick that nobody ran, once, if it is no older than this. */
    String catchUpWithin() default "";

    /**
     * Whether each cron tick is owed until it has succeeded, and not only the latest. Owed ticks run oldest first, for
     * each key separately. It needs {@link #catchUpWithin}, which says how long a tick stays owed.
     */
    boolean everyTick() default false;

    /**
     * The name of a job that this one follows, in place of {@code @Scheduled}. It runs when that job has succeeded, and
     * gets its tick. Where both have keys, each key waits for its namesake.
     */
    String after() default "";

    /**
     * Delays, separated by commas, one for each further attempt at a tick whose run threw or timed out. Any node may
     * make the attempt, also after a restart. A success, a newer tick or a stop ends the retries.
     */
    String retryAfter() default "";

    /**
     * SpEL over {@code @beans} that gives an {@code Iterable}, array or {@code Stream} of at most 100,000 keys. The
     * method then runs once per tick for each key, under that key's own lock, on whichever node has a free slot. The
     * key is its one parameter, or {@link io.exclusiveschedule.Lease#key()}.
     */
    String forEach() default "";

    /** How many keys of {@link #forEach} one node runs at a time, from 1 to 1,000. */
    int parallelism() default 1;

    /** How many keys of {@link #forEach} all nodes together run at a time, from 1 to 1,000. By default there is no limit. */
    int clusterParallelism() default Integer.MAX_VALUE;

    /** SpEL over the arguments and {@code @beans}. Where it is false the store is not asked, so no tick is taken. */
    String condition() default "";

    /** The name of a {@code LockProvider} bean; by default the only or primary one. */
    String provider() default "";
}
