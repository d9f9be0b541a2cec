package dev.stackdecoder;

import org.jspecify.annotations.Nullable;

/**
 * A file is missing, damaged, past a limit or of another kind. The message is one line that names
 * the file and the cause, with section and offset where there are any.
 */
public final class UnreadableFileException extends RuntimeException {
  /** Makes the message {@code where: problem}. */
  public UnreadableFileException(String where, String problem) {
    this(where, problem, null);
  }

  /** Makes the message {@code where: problem}. */
  public UnreadableFileException(String where, String problem, @Nullable Throwable cause) {
    // Names come from the file itself, so they may hold line breaks or terminal escapes.
    super((where + ": " + problem).replaceAll("\\p{Cntrl}", "?"), cause);
  }
}
