/** What jobs run on: each provider's runner and scheduler, the fences, and a tick on its way to its method. */
@NullMarked
package io.exclusiveschedule.spring.internal.runtime;

import org.jspecify.annotations.NullMarked;
