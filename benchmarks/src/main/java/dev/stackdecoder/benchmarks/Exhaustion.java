package dev.stackdecoder.benchmarks;

/** Runs out of memory, which a JVM can be told to crash on: a real log with frames in libjvm. */
public final class Exhaustion {
  private Exhaustion() {}

  public static void main(String[] arguments) {
    System.out.println(new long[Integer.parseInt(arguments[0])].length);
  }
}
