package dev.stackdecoder.core.internal.match;

import java.util.Set;

/** Whether a file is the module of a report. */
public sealed interface Verdict {
  /**
   * Nothing contradicts it.
   *
   * @param conclusive whether the evidence would do for a file of any other name
   * @param shift what turns an address of the report into an offset from the load base
   * @param withoutCall return addresses of the report that follow no call in this file
   */
  record Fits(Match match, boolean conclusive, long shift, Set<Long> withoutCall)
      implements Verdict {}

  /**
   * It is not.
   *
   * @param reason completes "the file ..."
   * @param otherPlatform whether it is for another CPU or system, rather than another build
   */
  record Refused(String reason, boolean otherPlatform) implements Verdict {}
}
