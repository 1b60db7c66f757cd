/** What the application does with a database. */
@NullMarked
package io.exclusiveschedule.compatibility.jdbc;

import org.jspecify.annotations.NullMarked;
