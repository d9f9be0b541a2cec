package dev.stackdecoder.report.internal.resolve;

import dev.stackdecoder.Identity;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far a report is trusted, and what came with it.
 *
 * @param local whether to open files that the report names, and to accept {@code name-only} matches
 * @param logFolder where a relative class path starts, and where libraries may lie
 * @param identities of the process's modules, by path as the report lists it, or by file name
 * @param unwoundAddresses the crashing thread's native stack: the pc, then each return address
 */
public record ResolveOptions(
    boolean local,
    @Nullable Path logFolder,
    Map<String, Identity> identities,
    List<Long> unwoundAddresses) {

  /** For a report that the user of this machine gave. */
  public static ResolveOptions local(@Nullable Path logFolder) {
    return new ResolveOptions(true, logFolder, Map.of(), List.of());
  }

  /** For an upload: only the symbol paths are searched, and only confirmed files are used. */
  public static ResolveOptions untrusted() {
    return new ResolveOptions(false, null, Map.of(), List.of());
  }

  public ResolveOptions withIdentities(Map<String, Identity> byPath) {
    return new ResolveOptions(local, logFolder, Map.copyOf(byPath), unwoundAddresses);
  }

  public ResolveOptions withUnwoundAddresses(List<Long> addresses) {
    return new ResolveOptions(local, logFolder, identities, List.copyOf(addresses));
  }
}
