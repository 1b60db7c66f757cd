/** The suite that defines a backend: extend {@link io.exclusiveschedule.test.LockProviderContract}. */
@NullMarked
package io.exclusiveschedule.test;

import org.jspecify.annotations.NullMarked;
