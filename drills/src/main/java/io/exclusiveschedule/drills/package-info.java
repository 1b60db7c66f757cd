/** Runs nodes in separate JVMs on real servers and breaks them, following a seed. */
@NullMarked
package io.exclusiveschedule.drills;

import org.jspecify.annotations.NullMarked;
