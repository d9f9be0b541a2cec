package dev.stackdecoder.benchmarks;

import dev.stackdecoder.testing.Command;
import dev.stackdecoder.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Times a program that does nothing: alone, with an empty agent and with ours, in turns. */
public final class AgentStart {
  private static final int RUNS = 31;
  private static final Path BIN = Path.of(System.getProperty("java.home"), "bin");
  private static final String IDLE =
      """
      public class Idle {
        public static void premain(String options, java.lang.instrument.Instrumentation unused) {}
        public static void main(String[] arguments) {}
      }
      """;

  private AgentStart() {}

  /** Prints the medians. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    try (Scratch scratch = Scratch.create()) {
      Command.of(BIN.resolve("javac"), Files.writeString(scratch.resolve("Idle.java"), IDLE))
          .output();
      List<String> options =
          List.of(
              "-Xshare:auto",
              "-javaagent:" + emptyAgent(scratch),
              "@" + ours(scratch, "plain"),
              "@" + ours(scratch, "abort", "--catch-abort"));
      double[][] times = new double[options.size()][RUNS];
      for (int run = 0; run < RUNS; run++) {
        for (int i = 0; i < options.size(); i++) {
          times[i][run] = millis(scratch, options.get(i));
        }
      }
      Arrays.stream(times).forEach(Arrays::sort);
      System.out.printf(
          "no agent %.0f ms, empty agent %.0f ms, ours %.0f ms, with --catch-abort %.0f ms%n",
          times[0][RUNS / 2], times[1][RUNS / 2], times[2][RUNS / 2], times[3][RUNS / 2]);
    }
  }

  private static Path emptyAgent(Scratch scratch) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", "Idle");
    Path jar = scratch.resolve("empty.jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    return jar;
  }

  private static Path ours(Scratch scratch, String name, String... options) throws IOException {
    return Files.writeString(
        scratch.resolve(name + ".args"),
        Command.of(
                Tools.projectRoot().resolve("cli/target/stackdecoder/bin/stackdecoder"),
                List.of("jvm-options", "--spool", scratch.resolve(name)),
                List.of(options))
            .output());
  }

  private static double millis(Scratch scratch, String option)
      throws IOException, InterruptedException {
    ProcessBuilder java =
        new ProcessBuilder(
            BIN.resolve("java").toString(), option, "-cp", scratch.path().toString(), "Idle");
    long start = System.nanoTime();
    if (java.inheritIO().start().waitFor() != 0) {
      throw new IllegalStateException(java.command() + " failed");
    }
    return (System.nanoTime() - start) / 1e6;
  }
}
