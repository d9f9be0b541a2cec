package dev.stackdecoder.report.internal.resolve;

import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.core.internal.Engine;
import dev.stackdecoder.core.internal.ModuleFile;
import dev.stackdecoder.core.internal.ModuleQuery;
import dev.stackdecoder.core.internal.match.Evidence;
import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.report.internal.model.CrashLog;
import dev.stackdecoder.report.internal.model.LoadedModule;
import dev.stackdecoder.report.internal.model.ModuleName;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Fetches the files that might be one module. They come in rounds, the cheap and likely first; a
 * later round runs only if no earlier one gave a confirmed file. A new source of files is a new
 * {@link Round}.
 */
final class Candidates {
  private final Engine engine;
  private final LocalFiles local;
  private final ModuleName module;
  private final Evidence evidence;
  private final Set<String> paths = new LinkedHashSet<>();
  private final Set<String> names = new LinkedHashSet<>();

  /** Why files that the report names could not be opened. */
  final List<String> unreadable = new ArrayList<>();

  /** Where files come from, in the order in which they are asked. */
  enum Round {
    /** The report's own path, its folder, and the symbol paths by name or identity. */
    NAMED,
    /** Every binary in the symbol paths, for a temporary or renamed library. */
    ANY_NAME,
    /** A debug file without its binary, for which there is less to check. */
    DEBUG_FILE
  }

  /** Why a file is a candidate, which decides how much evidence it needs. */
  enum Claim {
    /** The user or the report named it, so it may be used unverified. */
    NAMED,
    /** It has the right name, and merely lies beside the report. */
    NEARBY,
    /** Nothing but its content speaks for it. */
    NONE
  }

  record Candidate(ModuleFile file, Claim claim) {}

  Candidates(Engine engine, CrashLog log, LocalFiles local, ModuleName module, Evidence evidence) {
    this.engine = engine;
    this.local = local;
    this.module = module;
    this.evidence = evidence;
    names.add(module.name());
    if (module.path() != null) {
      paths.add(module.path());
    }
    for (LoadedModule loaded : log.modules().loaded(module)) {
      paths.add(loaded.path());
      names.add(FrameText.fileName(loaded.path()));
    }
  }

  List<Candidate> of(Round round) {
    return switch (round) {
      case NAMED -> named();
      case ANY_NAME ->
          evidence.identity() == null && (module.isArbitrary() || evidence.code() != null)
              ? inSymbolPaths(new ModuleQuery(List.of(), null, true), Claim.NONE)
              : List.of();
      case DEBUG_FILE -> inSymbolPaths(new ModuleQuery(debugFileNames(), null, false), Claim.NAMED);
    };
  }

  /** Completes "looked for". */
  String searched() {
    List<String> places = new ArrayList<>();
    if (local.isOpen()) {
      paths.forEach(path -> places.add("at " + path));
      places.addAll(local.hasLogFolder() ? List.of("beside the report") : List.of());
    }
    List<Path> roots = engine.settings().symbols();
    if (!roots.isEmpty()) {
      places.add(
          local.isOpen()
              ? "in " + String.join(", ", roots.stream().map(Path::toString).toList())
              : "among the stored symbols");
    }
    String what =
        module.isArbitrary() && evidence.identity() == null
            ? "a binary with its content"
            : String.join(" or ", names);
    return what
        + (evidence.identity() == null ? "" : " (" + evidence.identity() + ")")
        + (places.isEmpty() ? ", with nowhere to look" : " " + String.join("; ", places));
  }

  private List<Candidate> named() {
    List<Candidate> found = new ArrayList<>();
    for (String path : paths) {
      Path file = local.named(path);
      if (file != null) {
        found.addAll(open(file, Claim.NAMED));
      }
    }
    found.addAll(
        inSymbolPaths(
            new ModuleQuery(List.copyOf(names), evidence.identity(), false), Claim.NAMED));
    for (String name : names) {
      Path file = local.besideLog(name);
      if (file != null) {
        found.addAll(open(file, Claim.NEARBY));
      }
    }
    return found;
  }

  private List<String> debugFileNames() {
    List<String> debugNames = new ArrayList<>();
    for (String name : names) {
      String stem = name.contains(".") ? name.substring(0, name.lastIndexOf('.')) : name;
      debugNames.addAll(
          List.of(
              name + ".debug",
              name + ".dbg",
              name + ".pdb",
              stem + ".debug",
              stem + ".debuginfo",
              stem + ".pdb"));
    }
    return debugNames;
  }

  private List<Candidate> inSymbolPaths(ModuleQuery query, Claim claim) {
    return engine.candidates(query).stream().map(file -> new Candidate(file, claim)).toList();
  }

  private List<Candidate> open(Path path, Claim claim) {
    try {
      return engine.images(path).stream().map(file -> new Candidate(file, claim)).toList();
    } catch (UnreadableFileException e) {
      unreadable.add(String.valueOf(e.getMessage()));
      return List.of();
    }
  }
}
