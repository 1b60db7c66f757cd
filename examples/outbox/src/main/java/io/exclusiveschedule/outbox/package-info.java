/** A transactional outbox: orders come in, a relay passes their events on, and each order is shipped exactly once. */
@NullMarked
package io.exclusiveschedule.outbox;

import org.jspecify.annotations.NullMarked;
