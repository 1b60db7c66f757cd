/**
 * Real servers for tests, which can be stopped, killed and cut off.
 *
 * <p>Where Docker answers they run in containers. Otherwise the installed program runs on a free loopback port, with
 * its data in a temporary folder. Either way a server ends when it is closed or the JVM exits.
 */
@NullMarked
package io.exclusiveschedule.test.server;

import org.jspecify.annotations.NullMarked;
