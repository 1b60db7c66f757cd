/** Turns annotations into the declarations of jobs. */
@NullMarked
package io.exclusiveschedule.spring.internal.declare;

import org.jspecify.annotations.NullMarked;
