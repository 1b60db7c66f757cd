/** An application that reports on standard output what its jobs do. */
@NullMarked
package io.exclusiveschedule.compatibility;

import org.jspecify.annotations.NullMarked;
