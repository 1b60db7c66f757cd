/** What a scheduled job should do next: a pure machine, the dispatcher that drives it, and what dispatchers share. */
@NullMarked
package io.exclusiveschedule.internal.schedule;

import org.jspecify.annotations.NullMarked;
