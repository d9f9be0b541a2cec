package dev.stackdecoder.benchmarks;

import java.util.Arrays;

/** The middle of an odd number of measurements. */
final class Medians {
  private Medians() {}

  static double after(int warmUps, double[] values) {
    double[] warm = Arrays.stream(values).skip(warmUps).sorted().toArray();
    return warm[warm.length / 2];
  }
}
