package dev.stackdecoder.client.internal.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stackdecoder.agent.internal.AgentOptions;
import dev.stackdecoder.agent.internal.Run;
import dev.stackdecoder.client.internal.spool.Parcel;
import dev.stackdecoder.client.internal.spool.Spool;
import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.report.internal.scrub.Scrubber;
import dev.stackdecoder.report.internal.upload.CrashContext;
import dev.stackdecoder.report.internal.upload.Submission;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/** What the agent's jar calls, by name. */
public final class Entries {
  private Entries() {}

  public static void catchAbort(String optionsText, String runId) throws IOException {
    AgentOptions options = AgentOptions.parse(optionsText);
    AbortHandler.install(options, new Run(options.layout().runs().resolve(runId)));
  }

  /** Returns only when the thread is interrupted. */
  public static void keepWatch(String options, String runId, CountDownLatch settled) {
    new Watch(AgentOptions.parse(options), runId).keep(settled);
  }

  public static void uploadCrash(String options, String pid) throws IOException {
    new Uploader(AgentOptions.parse(options), Long.parseLong(pid)).upload();
  }

  public static void send(String optionsText, String runId, String report) throws IOException {
    AgentOptions options = AgentOptions.parse(optionsText);
    CrashContext context = new CrashContext(runId, Map.of(), List.of(), null);
    Submission crash = scrubbed(report.getBytes(UTF_8), context, options);
    new Spool(options.layout())
        .addLive(new Parcel(Run.randomId(), options.app(), options.appVersion(), crash));
    Watch.wake();
  }

  static Submission scrubbed(byte[] log, CrashContext context, AgentOptions options) {
    return Submission.scrubbed(
        log, context, options.dropDumps() ? Scrubber.Dumps.DROP : Scrubber.Dumps.KEEP);
  }

  static void note(String message) {
    System.err.println("stackdecoder: " + FrameText.printable(message));
  }
}
