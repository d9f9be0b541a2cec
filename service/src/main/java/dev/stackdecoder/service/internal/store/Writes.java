package dev.stackdecoder.service.internal.store;

import org.jspecify.annotations.Nullable;

/** A transaction of statements that return no rows, and whose texts are constants. */
interface Writes {
  /** Gives the number of changed rows. */
  int execute(String sql, @Nullable Object... arguments);
}
