/**
 * Runs work on at most one node of a cluster, with no framework.
 *
 * <p>Jobs use Lease; code without annotations uses
 * ExclusiveRunner; a backend implements {@link io.exclusiveschedule.LockProvider} and
 * {@link io.exclusiveschedule.LockAdmin}.
 */
@NullMarked
package io.exclusiveschedule;

import org.jspecify.annotations.NullMarked;
