/** Judges a history against the promises. Uses nothing of the library. */
@NullMarked
package io.exclusiveschedule.drills.check;

import org.jspecify.annotations.NullMarked;
