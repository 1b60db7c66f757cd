/** One node's leases on one store: take, fence, renew, interrupt, release. Also the threads that the library shares. */
@NullMarked
package io.exclusiveschedule.internal.lease;

import org.jspecify.annotations.NullMarked;
