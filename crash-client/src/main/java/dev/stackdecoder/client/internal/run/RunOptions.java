package dev.stackdecoder.client.internal.run;

import static java.util.Objects.requireNonNullElse;

import dev.stackdecoder.agent.internal.AgentJar;
import dev.stackdecoder.agent.internal.AgentOptions;
import dev.stackdecoder.agent.internal.Supervision;
import dev.stackdecoder.client.internal.agent.JvmArguments;
import dev.stackdecoder.client.internal.agent.JvmFlags;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code run} was asked to do.
 *
 * @param runId names the run's folder in the spool
 * @param temporarySpool whether the user named no spool, so that this one is to be removed
 */
public record RunOptions(
    AgentOptions reporting, String runId, boolean temporarySpool, boolean trace, boolean noAgent) {
  /** The agent would make the JVM ignore these caches, or refuse to start or to write them. */
  private static final String CACHE_OPTIONS =
      "-XX:(AOT\\w*|SharedArchiveFile|ArchiveClassesAtExit)=.*|-Xshare:(on|dump)";

  public static RunOptions parse(String text) {
    List<String> words = List.of(text.split(",", -1));
    return new RunOptions(
        AgentOptions.parse(text),
        requireNonNullElse(Supervision.runId(text), ""),
        words.contains("temporary"),
        words.contains("trace"),
        words.contains("no-agent"));
  }

  String text() {
    return reporting.text()
        + Supervision.RUN_OPTION
        + runId
        + (temporarySpool ? ",temporary" : "")
        + (trace ? ",trace" : "")
        + (noAgent ? ",no-agent" : "");
  }

  /**
   * The flags that go between {@code java} and the user's arguments, which can override them.
   *
   * @param mark null if the spool cannot be used
   */
  List<String> flags(JavaHome java, JvmArguments given, @Nullable Path mark) throws IOException {
    List<String> flags = new ArrayList<>();
    if (mark != null && !noAgent && java.takesAgents() && given.matching(CACHE_OPTIONS).isEmpty()) {
      flags.add(
          JvmFlags.agent(
              AgentJar.SUPERVISED + AgentOptions.encode(mark.toString()) + "," + text()));
    }
    if (mark != null && !temporarySpool) {
      flags.add(JvmFlags.errorFile(reporting));
    }
    // A traced JVM is read by its tracer. The uploader reads any other while it is still there.
    if (mark != null && !trace) {
      flags.add(JvmFlags.onError(reporting));
    }
    return flags;
  }
}
