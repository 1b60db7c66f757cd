/** What a record says is done and owed, and the rules that change it. All but {@code Records} are pure. */
@NullMarked
package io.exclusiveschedule.internal.record;

import org.jspecify.annotations.NullMarked;
