/** Makes a Spring method exclusive across a cluster: see {@link io.exclusiveschedule.spring.ExclusiveSchedule}. */
@NullMarked
package io.exclusiveschedule.spring;

import org.jspecify.annotations.NullMarked;
