package dev.stackdecoder.report.internal.resolve;

import dev.stackdecoder.Identity;
import dev.stackdecoder.Status;
import dev.stackdecoder.core.internal.match.Match;
import dev.stackdecoder.report.internal.model.ModuleName;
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
    @Nullable String advice) {}
