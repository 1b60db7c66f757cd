/** Starts the nodes, draws what they report, and judges it. It never asks the library or the store. */
@NullMarked
package io.exclusiveschedule.demo;

import org.jspecify.annotations.NullMarked;
