package dev.stackdecoder.report.internal.resolve;

import dev.stackdecoder.Identity;
import dev.stackdecoder.Status;
import dev.stackdecoder.core.internal.ModuleFile;
import dev.stackdecoder.core.internal.match.Match;
import dev.stackdecoder.core.internal.match.Verdict;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of the search for one module.
 *
 * @param files those with the strongest evidence; several if it does not tell them apart
 * @param status {@code RESOLVED} if there is a file, and else why there is none
 * @param identity what the report, or whoever sent it, says the module has
 * @param otherArchives archives that hold only other builds of it, and so are another version
 */
record Selection(
    List<Selection.Checked> files,
    Status status,
    String reason,
    @Nullable Identity identity,
    Set<String> otherArchives) {

  /** A file that nothing contradicts. */
  record Checked(ModuleFile file, Verdict.Fits verdict) {}

  @Nullable Match match() {
    return files.isEmpty() ? null : files.get(0).verdict().match();
  }

  boolean isConfirmed() {
    return !files.isEmpty() && match() != Match.NAME_ONLY;
  }
}
