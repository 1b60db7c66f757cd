/** Reads the properties, and gathers what is wrong with a set-up so that start-up reports all of it at once. */
@NullMarked
package io.exclusiveschedule.spring.internal.settings;

import org.jspecify.annotations.NullMarked;
