/** How jobs stand, worked out from their records. */
@NullMarked
package io.exclusiveschedule.internal.status;

import org.jspecify.annotations.NullMarked;
