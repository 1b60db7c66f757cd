/**
 * The suites that define a backend: extend {@link io.exclusiveschedule.test.LockProviderContract}, and
 * {@link io.exclusiveschedule.test.HistoryContract} if it keeps past runs.
 */
@NullMarked
package io.exclusiveschedule.test;

import org.jspecify.annotations.NullMarked;
