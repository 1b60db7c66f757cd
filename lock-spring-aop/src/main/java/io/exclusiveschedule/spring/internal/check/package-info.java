/** Stops start-up unless every job can keep its promises. */
@NullMarked
package io.exclusiveschedule.spring.internal.check;

import org.jspecify.annotations.NullMarked;
