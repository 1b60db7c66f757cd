/** The plain Redis backend, and the settings that all three Redis backends take. */
@NullMarked
package io.exclusiveschedule.redis;

import org.jspecify.annotations.NullMarked;
