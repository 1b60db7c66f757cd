/** The Boot application that each node runs. */
@NullMarked
package io.exclusiveschedule.demo.node;

import org.jspecify.annotations.NullMarked;
