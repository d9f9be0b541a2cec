package dev.stackdecoder.fuzz;

import dev.stackdecoder.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;

/** Jazzer's entry point. The system property {@code target} picks the parser. */
public final class Fuzzer {
  private static final Target TARGET = Target.named(System.getProperty("target"));

  private Fuzzer() {}

  /** Instrumenting the classes takes seconds, which must not count against the first input. */
  public static void fuzzerInitialize() throws IOException {
    TARGET.accepts(Files.readAllBytes(Tools.projectRoot().resolve("examples/hs_err.log")));
  }

  public static void fuzzerTestOneInput(byte[] input) {
    TARGET.accepts(input);
  }
}
