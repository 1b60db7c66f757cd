/** Runs an application's schedule in virtual time: put {@code @AutoConfigureTestSchedule} on a test. */
@NullMarked
package io.exclusiveschedule.spring.test;

import org.jspecify.annotations.NullMarked;
