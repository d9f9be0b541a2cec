package dev.stackdecoder.report.internal.upload;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What was known of a run that died without a log.
 *
 * @param cause a few words that are the same for each such death, such as {@code
 *     out-of-memory-killer}; null if unknown. Each cause has its own group.
 * @param os spelled as in a report, like {@code arch}
 * @param facts anything else for the reader, by label
 */
public record UncleanEnd(
    @Nullable String cause,
    @Nullable Instant startedAt,
    @Nullable Instant lastSeenAt,
    @Nullable String os,
    @Nullable String arch,
    @Nullable String runtimeName,
    @Nullable String runtimeVersion,
    Map<String, String> facts) {}
