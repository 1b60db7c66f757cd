/**
 * Runs work on at most one node of a cluster, with no framework.
 *
 * <p>Jobs use {@link io.exclusiveschedule.Lease}; code without annotations uses
 * {@link io.exclusiveschedule.ExclusiveRunner}; a backend extends {@link io.exclusiveschedule.RecordLockProvider}.
 */
@NullMarked
package io.exclusiveschedule;

import org.jspecify.annotations.NullMarked;
