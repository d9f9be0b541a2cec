package dev.stackdecoder.agent.internal;

import java.io.File;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a JVM runs under {@code run}. Such a JVM may have an argument file too. Its
 * agent and uploader then take the supervisor's options and run folder, so that a death is reported
 * once.
 */
public final class Supervision {
  /** The supervisor's first argument. Its options and the application's command follow. */
  public static final String COMMAND = "supervise";

  /** In the supervisor's options, what precedes the id of its run. */
  public static final String RUN_OPTION = ",run=";

  private Supervision() {}

  /**
   * The options of the supervisor that started a process and sends its reports; null if none does.
   */
  static @Nullable String optionsFor(long pid) {
    String parent = PlainFiles.text(new File("/proc/" + Processes.parent(pid) + "/cmdline"));
    int command = parent.indexOf("\0" + COMMAND + "\0spool=");
    if (command < 0) {
      return null;
    }
    String text = parent.substring(command + COMMAND.length() + 2).split("\0", 2)[0];
    AgentOptions options = AgentOptions.parse(text);
    String id = runId(text);
    if (options.server() == null || id == null) {
      return null;
    }
    Run run = options.layout().run(id);
    // A container's first process is also the parent of orphans. The application's id is
    // recorded a moment after its start.
    String application = run.facts().getProperty("pid", Long.toString(pid));
    return application.equals(Long.toString(pid)) && run.file(RunMark.NAME).toFile().canWrite()
        ? text
        : null;
  }

  /** Null unless the options are a supervisor's. */
  public static @Nullable String runId(String optionsText) {
    int option = optionsText.indexOf(RUN_OPTION);
    return option < 0 ? null : optionsText.substring(option + RUN_OPTION.length()).split(",", 2)[0];
  }
}
