/** A web application with Actuator. */
@NullMarked
package io.exclusiveschedule.compatibility.web;

import org.jspecify.annotations.NullMarked;
