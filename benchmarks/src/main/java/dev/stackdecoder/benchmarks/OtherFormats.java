package dev.stackdecoder.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stackdecoder.core.Symbolizer;
import dev.stackdecoder.core.internal.Engine;
import dev.stackdecoder.spi.Image;
import dev.stackdecoder.spi.Segment;
import dev.stackdecoder.testing.CrossBuilds;
import dev.stackdecoder.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * CPython's PDB and a dSYM beside the peers. No large dSYM is packaged, so its source is generated.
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
    Path dll = Tools.installed("cpython/python312.dll");
    printRow(scratch, "PDB", dll, dll.resolveSibling("python312.pdb"));
    Path dylib = CrossBuilds.dylib(source, "x86_64", "-std=c++17");
    printRow(
        scratch, "dSYM", dylib, Path.of(dylib + ".dSYM/Contents/Resources/DWARF/liblarge.dylib"));
  }

  private static void printRow(Scratch scratch, String kind, Path binary, Path debugFile)
      throws IOException, InterruptedException {
    Image image;
    try (Symbolizer symbolizer = Symbolizer.builder().build()) {
      image = Engine.of(symbolizer).images(binary).get(0).image();
    }
    Segment code = image.segments().stream().filter(Segment::executable).findFirst().orElseThrow();
    long[] addresses =
        new Random(1).longs(ADDRESSES, code.address(), code.address() + code.size()).toArray();
    Path input = scratch.addresses("other", addresses, "");
    Path cache = scratch.resolve("other-cache");
    Contender ours =
        Contender.ours(input, "decode", "-e", binary, "--cache-dir", cache).emptying(cache);
    Contender peer = Contender.llvmSymbolizer(input, binary);
    List<Contender> peers =
        kind.equals("PDB")
            ? List.of(peer, samply(scratch, image, debugFile, addresses))
            : List.of(peer);
    Race.run(scratch, Stream.concat(Stream.of(ours), peers.stream()).toList())
        .printRow(
            "100,000 addresses in a %s of %.0f MB, empty cache"
                .formatted(kind, Files.size(debugFile) / 1e6),
            ours,
            peers);
  }

  /** samply answers only as a server, so a run is its start and one request. */
  private static Contender samply(Scratch scratch, Image image, Path pdb, long[] addresses)
      throws IOException {
    String request =
        "{\"jobs\":[{\"memoryMap\":[[\"%s\",\"%s\"]],\"stacks\":[[%s]]}]}"
            .formatted(
                pdb.getFileName(),
                requireNonNull(image.identity()).hex().toUpperCase(Locale.ROOT),
                LongStream.of(addresses)
                    .mapToObj(address -> "[0," + (address - image.loadBase()) + "]")
                    .collect(joining(",")));
    Path profile =
        Files.writeString(scratch.resolve("profile.json"), "{\"libs\":[],\"threads\":[]}");
    String script =
        """
        coproc HOME=$1 exec "$0" load --no-open --symbol-dir "$2" "$3" 2>&1
        url=$(sed -n '/symbolServer=/{s/.*symbolServer=//; s/%/\\\\x/g; p; q}' <&"${COPROC[0]}")
        curl -sf --noproxy '*' --data-binary @- "$(printf %b "$url")/symbolicate/v5"
        kill $COPROC_PID
        """;
    return Contender.of(
        "samply",
        Files.writeString(scratch.resolve("request.json"), request),
        "bash",
        "-c",
        script,
        Tools.installed("service-peers/bin/samply"),
        scratch.path(),
        requireNonNull(pdb.getParent()),
        profile);
  }
}
