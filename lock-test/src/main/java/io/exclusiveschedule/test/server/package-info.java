/**
 * Real servers for tests, which can be stopped, killed and cut off.
 *
 * <p>The installed program runs on a free loopback port, with its data in a temporary folder. A single server that is
 * not installed runs in a container, if Docker answers. Either way a server ends when it is closed or the JVM exits.
 */
@NullMarked
package io.exclusiveschedule.test.server;

import org.jspecify.annotations.NullMarked;
