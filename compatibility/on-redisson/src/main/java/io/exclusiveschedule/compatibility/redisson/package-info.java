/** The application's own Redisson client. */
@NullMarked
package io.exclusiveschedule.compatibility.redisson;

import org.jspecify.annotations.NullMarked;
