package dev.stackdecoder.report.internal.resolve;

import dev.stackdecoder.Identity;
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
  private static final ModuleQuery ANY = new ModuleQuery(List.of(), null, true);

  private final Engine engine;
  private final LocalFiles local;
  private final ModuleName module;
  private final Evidence evidence;

  /** Whether it belongs to the application, and so may have come out of one of its jars. */
  private final boolean applications;

  private final Set<String> paths = new LinkedHashSet<>();
  private final Set<String> names = new LinkedHashSet<>();

  /** Why archives and servers could not be searched. */
  final Set<String> problems = new LinkedHashSet<>();

  /** Why files that the report names could not be opened. */
  final List<String> unreadable = new ArrayList<>();

  /** Where files come from, in the order in which they are asked. */
  enum Round {
    /** The report's own path, its folder, and the symbol paths by name or identity. */
    NAMED,
    /** Every binary in the symbol paths, for a temporary or renamed library. */
    ANY_NAME,
    /** The archives in the symbol paths and on the report's class path. */
    PACKED,
    /** The configured servers, if the identity is known. */
    SERVED,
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
    applications =
        Advice.owner(log, module, paths.stream().findFirst().orElse(null))
            == Advice.Owner.APPLICATION;
  }

  List<Candidate> of(Round round) {
    return switch (round) {
      case NAMED -> named();
      case ANY_NAME ->
          mayBeRenamed()
              ? inSymbolPaths(new ModuleQuery(List.of(), null, true, evidence), Claim.NONE)
              : List.of();
      case PACKED -> packed();
      case SERVED -> served();
      case DEBUG_FILE -> debugFiles();
    };
  }

  private boolean mayBeRenamed() {
    return evidence.identity() == null && (module.isArbitrary() || evidence.code() != null);
  }

  private List<Candidate> packed() {
    ModuleQuery named = new ModuleQuery(List.copyOf(names), evidence.identity(), false);
    List<Candidate> found =
        claimed(engine.sources().packed(named, archives(), problems), Claim.NAMED);
    if (mayBeRenamed()) {
      found.addAll(claimed(engine.sources().packed(ANY, archives(), problems), Claim.NONE));
    }
    return found;
  }

  private List<Path> archives() {
    List<Path> archives = new ArrayList<>(applications ? local.classPath() : List.of());
    for (String path : paths) {
      int end = path.indexOf(".apk");
      Path apk = end < 0 ? null : local.besideLog(path.substring(0, end) + ".apk");
      archives.addAll(apk == null ? List.of() : List.of(apk));
    }
    return archives;
  }

  private List<Candidate> served() {
    Identity identity = evidence.identity();
    return identity == null
        ? List.of()
        : claimed(engine.sources().served(identity, module.name(), problems), Claim.NAMED);
  }

  private List<Candidate> debugFiles() {
    ModuleQuery query = new ModuleQuery(debugFileNames(), null, false);
    List<Candidate> found = inSymbolPaths(query, Claim.NAMED);
    found.addAll(claimed(engine.sources().packed(query, List.of(), problems), Claim.NAMED));
    return found;
  }

  /** Completes "looked for". */
  String searched() {
    List<String> places = new ArrayList<>();
    if (local.isOpen()) {
      paths.forEach(path -> places.add("at " + path));
      places.addAll(local.hasLogFolder() ? List.of("beside the report") : List.of());
    }
    places.addAll(
        !applications || local.classPath().isEmpty()
            ? List.of()
            : List.of("in the jars of its class path"));
    List<Path> roots = engine.settings().symbols();
    if (!roots.isEmpty() || engine.sources().store() != null) {
      places.add(
          local.isOpen()
              ? "in " + String.join(", ", roots.stream().map(Path::toString).toList())
              : "among the stored symbols");
    }
    if (evidence.identity() != null) {
      engine.settings().servers().servers().forEach(server -> places.add("on " + server));
    }
    String what =
        module.isArbitrary() && evidence.identity() == null
            ? "a binary with its content"
            : String.join(" or ", names);
    return what
        + (evidence.identity() == null ? "" : " (" + evidence.identity() + ")")
        + (places.isEmpty() ? ", with nowhere to look" : " " + String.join("; ", places));
  }

  /** Sentences on the places that could not be searched, any of which may hold the right file. */
  String unsearched() {
    return problems.isEmpty() || !local.isOpen() ? "" : ". " + String.join("; ", problems);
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
    if (applications && evidence.identity() == null) {
      // A rebuilt file at the report's path must not hide the jar that the user pointed to.
      ModuleQuery query = new ModuleQuery(List.copyOf(names), null, false);
      found.addAll(claimed(engine.sources().inNamedArchives(query, problems), Claim.NAMED));
    }
    for (String name : names) {
      Path file = local.besideLog(name);
      if (file != null) {
        found.addAll(open(file, Claim.NEARBY));
      }
    }
    return found;
  }

  private List<String> debugFileNames() {
    return names.stream().flatMap(name -> Resolver.debugFileNames(name).stream()).toList();
  }

  private List<Candidate> inSymbolPaths(ModuleQuery query, Claim claim) {
    return claimed(engine.candidates(query), claim);
  }

  private static List<Candidate> claimed(List<ModuleFile> files, Claim claim) {
    return new ArrayList<>(files.stream().map(file -> new Candidate(file, claim)).toList());
  }

  private List<Candidate> open(Path path, Claim claim) {
    if (path.toString().endsWith(".apk")) {
      return List.of();
    }
    try {
      return claimed(engine.images(path), claim);
    } catch (UnreadableFileException e) {
      unreadable.add(String.valueOf(e.getMessage()));
      return List.of();
    }
  }
}
