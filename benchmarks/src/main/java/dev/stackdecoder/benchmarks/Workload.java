package dev.stackdecoder.benchmarks;

import dev.stackdecoder.core.Symbolizer;
import dev.stackdecoder.core.internal.Engine;
import dev.stackdecoder.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/** Debian's libjvm and its debug file. */
record Workload(Path library, Path debugFolder, Path debugFile) {
  static Workload libjvm() throws IOException {
    Path root = Tools.installed("workload");
    Path debugFolder = root.resolve("usr/lib/debug");
    try (Stream<Path> files = Files.walk(root);
        Symbolizer symbolizer = Symbolizer.builder().symbols(debugFolder).build()) {
      Path library =
          files.filter(file -> file.endsWith("server/libjvm.so")).findFirst().orElseThrow();
      Path debugFile =
          Objects.requireNonNull(Engine.of(symbolizer).open(library).module().debugFile()).path();
      return new Workload(library, debugFolder, debugFile);
    }
  }
}
