/** The backend that also holds a Redisson {@code RLock}. */
@NullMarked
package io.exclusiveschedule.redisson;

import org.jspecify.annotations.NullMarked;
