/** The Spring application that a drill runs on each node. */
@NullMarked
package io.exclusiveschedule.drills.node;

import org.jspecify.annotations.NullMarked;
