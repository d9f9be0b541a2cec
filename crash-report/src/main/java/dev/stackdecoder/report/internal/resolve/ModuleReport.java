package dev.stackdecoder.report.internal.resolve;

import dev.stackdecoder.Identity;
import dev.stackdecoder.Status;
import dev.stackdecoder.core.internal.ModuleDecoder;
import dev.stackdecoder.core.internal.ModuleFile;
import dev.stackdecoder.core.internal.match.Match;
import dev.stackdecoder.internal.DecodedFrame;
import dev.stackdecoder.report.internal.model.CrashLog;
import dev.stackdecoder.report.internal.model.LoadedModule;
import dev.stackdecoder.report.internal.model.ModuleName;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of one module that has frames.
 *
 * @param path where the crashed process had it
 * @param identity from the report, or else from the file
 * @param file what its frames were looked up in
 * @param status {@code RESOLVED} if every frame has a function
 * @param reason why frames lack names or lines, what was looked for, and where
 * @param advice what would bring them
 */
public record ModuleReport(
    ModuleName module,
    @Nullable String path,
    @Nullable Identity identity,
    @Nullable String file,
    @Nullable Match match,
    Status status,
    boolean hasLines,
    int frames,
    int unresolvedFrames,
    @Nullable String reason,
    @Nullable String advice) {

  /** Sums up a module's answers, which came from the decoder of a file if there is one. */
  static ModuleReport of(
      CrashLog log,
      ModuleName module,
      Selection selection,
      @Nullable ModuleDecoder decoder,
      @Nullable String file,
      Collection<DecodedFrame> answers) {
    List<LoadedModule> loaded = log.modules().loaded(module);
    String path =
        module.path() == null && loaded.size() == 1 ? loaded.get(0).path() : module.path();
    List<DecodedFrame> unresolved =
        answers.stream().filter(frame -> frame.status() != Status.RESOLVED).toList();
    Status status = unresolved.isEmpty() ? Status.RESOLVED : unresolved.get(0).status();
    String reason = unresolved.isEmpty() ? null : unresolved.get(0).reason();
    ModuleFile used = decoder == null ? null : decoder.module().file();
    boolean hasLines = decoder != null && decoder.module().debugInfoFile() != null;
    if (decoder != null && reason == null && !decoder.warnings().isEmpty()) {
      reason = String.join("; ", decoder.warnings());
    } else if (decoder != null && reason == null && !hasLines) {
      reason = "no lines, since neither it nor a debug file has any";
    }
    return new ModuleReport(
        module,
        path,
        selection.identity() != null || used == null
            ? selection.identity()
            : used.image().identity(),
        file,
        selection.match(),
        status,
        hasLines,
        answers.size(),
        unresolved.size(),
        reason,
        hasLines ? null : Advice.on(log, module, path, used, status));
  }
}
