package dev.stackdecoder.report.internal.resolve;

import dev.stackdecoder.Identity;
import dev.stackdecoder.Status;
import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.core.internal.ModuleFile;
import dev.stackdecoder.core.internal.match.Evidence;
import dev.stackdecoder.core.internal.match.Match;
import dev.stackdecoder.core.internal.match.ModuleCheck;
import dev.stackdecoder.core.internal.match.Verdict;
import dev.stackdecoder.report.internal.resolve.Candidates.Candidate;
import dev.stackdecoder.report.internal.resolve.Candidates.Claim;
import dev.stackdecoder.report.internal.resolve.Selection.Checked;
import dev.stackdecoder.spi.Image;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks every candidate for one module, and keeps those with the strongest evidence. */
final class ModuleSearch {
  private static final int MOST_REASONS = 3;
  private static final int LONGEST_REASON = 1000;

  private final Candidates candidates;
  private final Evidence evidence;
  private final boolean allowUnverified;
  private final boolean arbitraryName;
  private final Set<String> seen = new HashSet<>();
  private final List<Checked> fitting = new ArrayList<>();
  private final List<String> otherBuilds = new ArrayList<>();
  private final List<String> otherPlatforms = new ArrayList<>();
  private final List<String> unconfirmed = new ArrayList<>();
  private final Set<Identity> refusedIdentities = new HashSet<>();

  /** For each archive with a build of the module, whether any of its builds may be the one. */
  private final Map<String, Boolean> archives = new HashMap<>();

  ModuleSearch(
      Candidates candidates, Evidence evidence, boolean allowUnverified, boolean arbitraryName) {
    this.candidates = candidates;
    this.evidence = evidence;
    this.allowUnverified = allowUnverified;
    this.arbitraryName = arbitraryName;
  }

  Selection run() {
    for (Candidates.Round round : Candidates.Round.values()) {
      if (round != Candidates.Round.DEBUG_FILE || fitting.isEmpty()) {
        candidates.of(round).forEach(this::check);
      }
      fitting.removeIf(this::isDebugFileOfRefusedBuild);
      if (fitting.stream().anyMatch(file -> file.verdict().match() != Match.NAME_ONLY)) {
        break;
      }
    }
    if (fitting.isEmpty()) {
      return failure();
    }
    Match best =
        fitting.stream().map(file -> file.verdict().match()).sorted().findFirst().orElseThrow();
    fitting.removeIf(file -> file.verdict().match() != best);
    int fewestMisses = fitting.stream().mapToInt(ModuleSearch::misses).min().orElseThrow();
    fitting.removeIf(file -> misses(file) > fewestMisses);
    if (best != Match.NAME_ONLY && fitting.get(0).file().archive() == null) {
      // Developers run a published jar with their own build of its library.
      archives.clear();
    }
    return new Selection(
        List.copyOf(fitting), Status.RESOLVED, "", evidence.identity(), otherArchives());
  }

  private Set<String> otherArchives() {
    Set<String> others = new HashSet<>();
    for (Map.Entry<String, Boolean> archive : archives.entrySet()) {
      if (!archive.getValue()) {
        others.add(archive.getKey());
      }
    }
    return others;
  }

  private static int misses(Checked file) {
    return file.verdict().withoutCall().size();
  }

  private void check(Candidate candidate) {
    ModuleFile file = candidate.file();
    Image image = file.image();
    if (image.contents().isEmpty()
        || !seen.add(file.path().toAbsolutePath().normalize() + " " + image.architecture())) {
      return;
    }
    boolean expected = candidate.claim() != Claim.NONE;
    Verdict verdict;
    try {
      verdict = ModuleCheck.check(file.bytes(), image, evidence);
    } catch (UnreadableFileException e) {
      candidates.unreadable.addAll(expected ? List.of(String.valueOf(e.getMessage())) : List.of());
      return;
    }
    String archive = file.archive();
    if (verdict instanceof Verdict.Fits fits) {
      if (archive != null) {
        archives.put(archive, true);
      }
      if (suffices(candidate.claim(), fits)) {
        fitting.add(new Checked(file, fits));
      } else if (expected || (arbitraryName && fits.match() != Match.NAME_ONLY)) {
        unconfirmed.add(
            describe(file) + " was not used, since too little in the report confirms it");
      }
    } else if (verdict instanceof Verdict.Refused refused) {
      if (!refused.otherPlatform() && image.identity() != null) {
        refusedIdentities.add(image.identity());
      }
      if (expected || (arbitraryName && !refused.otherPlatform())) {
        (refused.otherPlatform() ? otherPlatforms : otherBuilds)
            .add(describe(file) + " " + refused.reason());
        if (archive != null && !refused.otherPlatform()) {
          archives.putIfAbsent(archive, false);
        }
      }
    }
  }

  private boolean suffices(Claim claim, Verdict.Fits fits) {
    return switch (claim) {
      case NAMED -> allowUnverified || fits.match() != Match.NAME_ONLY;
      case NEARBY -> fits.match() != Match.NAME_ONLY;
      case NONE -> arbitraryName ? fits.conclusive() : fits.match() == Match.CODE_BYTES;
    };
  }

  /** A debug file has no code to contradict the report with, so its binary speaks for it. */
  private boolean isDebugFileOfRefusedBuild(Checked checked) {
    ModuleFile file = checked.file();
    return !file.has(Image.Content.CODE)
        && (refusedIdentities.contains(file.image().identity())
            || (checked.verdict().match() == Match.NAME_ONLY && !otherBuilds.isEmpty()));
  }

  /** Whoever uploads a report learns no paths of this machine. */
  private String describe(ModuleFile file) {
    return allowUnverified ? file.toString() : "a stored " + file.name();
  }

  private Selection failure() {
    if (!otherBuilds.isEmpty() && (!arbitraryName || unconfirmed.isEmpty())) {
      return failure(Status.MODULE_MISMATCH, "not the build that crashed: " + some(otherBuilds));
    }
    if (!candidates.unreadable.isEmpty()) {
      return failure(Status.UNREADABLE, some(candidates.unreadable));
    }
    if (!unconfirmed.isEmpty()) {
      return failure(Status.MODULE_NOT_FOUND, some(unconfirmed));
    }
    if (!otherPlatforms.isEmpty()) {
      return failure(Status.MODULE_MISMATCH, some(otherPlatforms));
    }
    return failure(Status.MODULE_NOT_FOUND, "looked for " + candidates.searched());
  }

  private Selection failure(Status status, String reason) {
    // Every frame of the module repeats it.
    String brief = cut(reason) + cut(candidates.unsearched());
    return new Selection(List.of(), status, brief, evidence.identity(), otherArchives());
  }

  private static String cut(String text) {
    return text.length() > LONGEST_REASON ? text.substring(0, LONGEST_REASON) + "..." : text;
  }

  private static String some(List<String> reasons) {
    int more = reasons.size() - MOST_REASONS;
    return String.join("; ", reasons.subList(0, Math.min(MOST_REASONS, reasons.size())))
        + (more > 0 ? "; and " + more + " more" : "");
  }
}
