package dev.stackdecoder.spi;

import org.jspecify.annotations.Nullable;

/**
 * Takes the functions, inlined calls and lines of one unit. A function or an inlined call is a
 * scope, known by the number that its method returns. Ranges and lines come in any order.
 */
public interface UnitSink {
  /** How a name is to be taken. */
  enum NameKind {
    /** The linker's name, to be demangled. */
    LINKAGE,
    /** A name qualified by its scopes, which yields to the function's symbol. */
    QUALIFIED,
    /** A name to show as it is. */
    DISPLAY
  }

  /** Adds a real function. */
  int function(@Nullable String name, NameKind kind);

  /** Adds a call that was inlined into {@code caller} at a file and line (0 if unknown). */
  int inlinedCall(
      int caller, @Nullable String name, NameKind kind, @Nullable String callFile, int callLine);

  /**
   * Gives code to a scope. Each range of a function is a piece that offsets count from. An inlined
   * call's range counts only inside its real function; where calls overlap, the later scope wins.
   */
  void range(int scope, long start, long end);

  /**
   * Gives the line of the deepest scope in a range. Of runs of lines that overlap, the lowest wins.
   */
  void line(long start, long end, @Nullable String file, int line);
}
