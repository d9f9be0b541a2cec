package dev.stackdecoder.internal;

import org.jspecify.annotations.Nullable;

/**
 * Why an answer is missing or poor.
 *
 * @param problem is printed directly before the remedy, so it ends in the punctuation between them
 */
public record Reason(String problem, @Nullable Remedy remedy) {
  public Reason(String problem) {
    this(problem, null);
  }

  public String in(Remedy.Wording wording) {
    return remedy == null ? problem : problem + wording.of(remedy);
  }

  /** In the words of the command line. */
  @Override
  public String toString() {
    return remedy == null ? problem : problem + remedy;
  }
}
