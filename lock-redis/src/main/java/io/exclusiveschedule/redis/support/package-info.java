/** What the three Redis modules share. Not for applications: it may change in any release. */
@NullMarked
package io.exclusiveschedule.redis.support;

import org.jspecify.annotations.NullMarked;
