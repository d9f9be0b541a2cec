package dev.stackdecoder.report.internal.model;

/**
 * The name that a frame line gives.
 *
 * @param offset from the function's start, or -1
 */
public record PrintedName(String name, long offset, Author author) {
  /** Who may have written a name. Only the runtime's own words are evidence about a file. */
  public enum Author {
    RUNTIME,
    /** It has a remark such as a source line, which we and recent JDKs both write. */
    RUNTIME_OR_US,
    /** We wrote it, from a file that nothing confirmed. */
    US_UNVERIFIED
  }

  public boolean isEvidence() {
    return author == Author.RUNTIME && offset >= 0;
  }
}
