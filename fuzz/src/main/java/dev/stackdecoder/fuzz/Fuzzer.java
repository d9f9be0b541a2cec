package dev.stackdecoder.fuzz;

/** Jazzer's entry point. The system property {@code target} picks the parser. */
public final class Fuzzer {
  private static final Target TARGET = Target.named(System.getProperty("target"));

  private Fuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    TARGET.accepts(input);
  }
}
