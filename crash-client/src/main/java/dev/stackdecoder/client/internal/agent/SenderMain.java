package dev.stackdecoder.client.internal.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stackdecoder.agent.internal.AgentOptions;
import dev.stackdecoder.agent.internal.PlainFiles;
import dev.stackdecoder.agent.internal.SenderProcess;
import dev.stackdecoder.client.internal.spool.Spool;
import dev.stackdecoder.client.internal.spool.SpoolSender;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** The work of the {@link SenderProcess}, in its own JVM. */
final class SenderMain {
  private SenderMain() {}

  /** Reports dead runs and sends the spool. False if something is left for a later try. */
  static boolean run(AgentOptions options) throws IOException {
    ByteArrayOutputStream settings = new ByteArrayOutputStream();
    for (int next = System.in.read(); next > 0; next = System.in.read()) {
      settings.write(next);
    }
    System.getProperties().putAll(PlainFiles.properties(settings.toString(UTF_8)));
    Thread ending = new Thread(SenderMain::endWithTheApplication);
    ending.setDaemon(true);
    ending.start();
    volunteerForOomKill();
    boolean done = true;
    try {
      new DeadRuns(options).collect();
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      ClientMain.note("earlier runs cannot be reported: " + e);
      done = false;
    }
    try {
      new SpoolSender(new Spool(options.layout()), options.server(), ClientMain::note).deliverAll();
    } catch (IOException | IllegalArgumentException e) {
      ClientMain.note("reports stay in the spool: " + e.getMessage());
      done = false;
    }
    return done;
  }

  private static void endWithTheApplication() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      // A broken pipe also means that the application has ended.
    }
    Runtime.getRuntime().halt(1);
  }

  /** If the container's memory runs out, the kernel shall kill this JVM and not the application. */
  private static void volunteerForOomKill() {
    try (OutputStream score = new FileOutputStream("/proc/self/oom_score_adj")) {
      score.write("1000".getBytes(UTF_8));
    } catch (IOException e) {
      // Only Linux has it.
    }
  }
}
