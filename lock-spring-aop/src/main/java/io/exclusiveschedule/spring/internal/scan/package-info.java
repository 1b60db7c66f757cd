/** Reads class files: which of a bean's methods call which, and whether the weaver has been at them. */
@NullMarked
package io.exclusiveschedule.spring.internal.scan;

import org.jspecify.annotations.NullMarked;
