/** Holds ShedLock's lock too, so that a cluster can move from ShedLock one node at a time. */
@NullMarked
package io.exclusiveschedule.shedlock;

import org.jspecify.annotations.NullMarked;
