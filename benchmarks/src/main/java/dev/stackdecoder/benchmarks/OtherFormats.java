package dev.stackdecoder.benchmarks;

import dev.stackdecoder.core.Symbolizer;
import dev.stackdecoder.core.internal.Engine;
import dev.stackdecoder.spi.Segment;
import dev.stackdecoder.testing.CrossBuilds;
import dev.stackdecoder.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/**
 * A PDB and a dSYM beside llvm-symbolizer. No large one is packaged, so their source is generated.
 */
final class OtherFormats {
  private static final int FUNCTIONS = 3000;
  private static final int ADDRESSES = 100_000;
  private static final String TEMPLATES =
      """
      volatile int sink;
      template <int N, int Depth> struct Layer {
        __attribute__((always_inline)) static void run(int value) {
          sink = value + N;
          if constexpr (Depth > 0) Layer<N, Depth - 1>::run(value ^ sink);
          sink = Depth;
        }
      };
      """;

  private OtherFormats() {}

  static void printRows(Scratch scratch) throws IOException, InterruptedException {
    StringBuilder text = new StringBuilder(TEMPLATES);
    for (int i = 0; i < FUNCTIONS; i++) {
      text.append(
          "__attribute__((used)) void work%d(int value) { Layer<%d, 7>::run(value); }\n"
              .formatted(i, i));
    }
    Path source = Files.writeString(scratch.resolve("large.cpp"), text);
    Path dll = CrossBuilds.dll(source, "x86_64", "-std=c++17");
    printRow(scratch, "PDB", dll, dll.resolveSibling("large.pdb"));
    Path dylib = CrossBuilds.dylib(source, "x86_64", "-std=c++17");
    printRow(
        scratch, "dSYM", dylib, Path.of(dylib + ".dSYM/Contents/Resources/DWARF/liblarge.dylib"));
  }

  private static void printRow(Scratch scratch, String kind, Path binary, Path debugFile)
      throws IOException, InterruptedException {
    Segment code;
    try (Symbolizer symbolizer = Symbolizer.builder().build()) {
      code =
          Engine.of(symbolizer).images(binary).get(0).image().segments().stream()
              .filter(Segment::executable)
              .findFirst()
              .orElseThrow();
    }
    Path input =
        scratch.addresses(
            "other",
            new Random(1).longs(ADDRESSES, code.address(), code.address() + code.size()).toArray(),
            "");
    Path cache = scratch.resolve("other-cache");
    Contender ours =
        Contender.ours(input, "decode", "-e", binary, "--cache-dir", cache).emptying(cache);
    Contender peer =
        Contender.of(
            "llvm-symbolizer",
            input,
            Tools.installed("llvm-22/bin/llvm-symbolizer"),
            "-i",
            "-C",
            "-e",
            binary);
    Race.run(scratch, List.of(ours, peer))
        .printRow(
            "100,000 addresses in a %s of %.0f MB, empty cache"
                .formatted(kind, Files.size(debugFile) / 1e6),
            ours,
            List.of(peer));
  }
}
