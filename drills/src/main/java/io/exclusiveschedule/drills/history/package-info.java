/** What happened in a drill. Uses nothing of the library. */
@NullMarked
package io.exclusiveschedule.drills.history;

import org.jspecify.annotations.NullMarked;
