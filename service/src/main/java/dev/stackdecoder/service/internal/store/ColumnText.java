package dev.stackdecoder.service.internal.store;

import dev.stackdecoder.internal.FrameText;
import org.jspecify.annotations.Nullable;

/** Makes text from a log fit a column: PostgreSQL takes no NUL, and no long value in an index. */
public final class ColumnText {
  private static final int MAX_LENGTH = 400;

  private ColumnText() {}

  public static String of(String text) {
    return FrameText.printable(
        text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) + "..." : text);
  }

  public static @Nullable String ofNullable(@Nullable String text) {
    return text == null || text.isBlank() ? null : of(text);
  }
}
