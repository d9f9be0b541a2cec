package dev.stackdecoder.report.internal.resolve;

import dev.stackdecoder.core.internal.Engine;
import dev.stackdecoder.core.internal.match.Evidence;
import dev.stackdecoder.report.internal.model.CrashLog;
import dev.stackdecoder.report.internal.model.LogFrame;
import dev.stackdecoder.report.internal.model.ModuleName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives the files of a report's modules, and searches for each only once. */
final class ModuleFinder {
  private final Engine engine;
  private final CrashLog log;
  private final ResolveOptions options;
  private final LocalFiles local;
  private final Map<ModuleName, List<LogFrame.Native>> logged = new HashMap<>();
  private final Map<ModuleName, Map<List<LogFrame.Native>, Selection>> selections = new HashMap<>();

  ModuleFinder(Engine engine, CrashLog log, ResolveOptions options, LocalFiles local) {
    this.engine = engine;
    this.log = log;
    this.options = options;
    this.local = local;
    for (LogFrame frame : log.allFrames()) {
      if (frame instanceof LogFrame.Native code && code.module() != null) {
        logged.computeIfAbsent(code.module(), unused -> new ArrayList<>()).add(code);
      }
    }
  }

  /**
   * The files of a module.
   *
   * @param recovered frames in this module that the report does not list. They serve as further
   *     evidence where the report's own confirm no file.
   */
  Selection find(ModuleName module, List<LogFrame.Native> recovered) {
    if (logged.containsKey(module)) {
      Selection selection = ask(module, List.of());
      if (selection.isConfirmed()) {
        return selection;
      }
    }
    return ask(module, List.copyOf(recovered));
  }

  private Selection ask(ModuleName module, List<LogFrame.Native> recovered) {
    return selections
        .computeIfAbsent(module, unused -> new HashMap<>())
        .computeIfAbsent(recovered, unused -> search(module, recovered));
  }

  private Selection search(ModuleName module, List<LogFrame.Native> recovered) {
    List<LogFrame.Native> frames = new ArrayList<>(logged.getOrDefault(module, List.of()));
    frames.addAll(recovered);
    Evidence evidence = ModuleEvidence.of(log, module, frames, options.identities());
    Candidates candidates = new Candidates(engine, log, local, module, evidence);
    return new ModuleSearch(candidates, evidence, options.local(), module.isArbitrary()).run();
  }
}
