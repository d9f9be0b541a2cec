package dev.stackdecoder.benchmarks;

import dev.stackdecoder.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A whole process to be timed.
 *
 * @param input its standard input
 * @param emptied a folder that is deleted before each run
 */
record Contender(String name, List<String> command, Path input, @Nullable Path emptied) {
  static final Path LAUNCHER =
      Tools.projectRoot().resolve("cli/target/stackdecoder/bin/stackdecoder");

  /** A peer that needs longer is not the fastest. */
  static final int PATIENCE_SECONDS = 40;

  /** Wall time, and peak resident memory. */
  record Cost(double seconds, double megabytes) {
    static final Cost TOO_SLOW = new Cost(Double.POSITIVE_INFINITY, 0);

    @Override
    public String toString() {
      return Double.isInfinite(seconds)
          ? "over " + PATIENCE_SECONDS + " s"
          : "%.2f s, %.0f MB".formatted(seconds, megabytes);
    }
  }

  static Contender of(String name, Path input, Object... command) {
    return new Contender(name, Stream.of(command).map(Object::toString).toList(), input, null);
  }

  static Contender ours(Path input, Object... arguments) {

    return of(
        "stackdecoder", input, Stream.concat(Stream.of(LAUNCHER), Stream.of(arguments)).toArray());
  }

  static Contender llvmSymbolizer(Path input, Path file) {
    Path program = Tools.installed("llvm-22/bin/llvm-symbolizer");
    return of("llvm-symbolizer", input, program, "-i", "-C", "-e", file);
  }

  Contender emptying(Path folder) {
    return new Contender(name, command, input, folder);
  }

  Cost run(Scratch scratch) throws IOException, InterruptedException {
    if (emptied != null) {
      Scratch.delete(emptied);
    }
    Path memory = scratch.resolve("memory");
    Path output = scratch.resolve("output");
    Files.deleteIfExists(output);
    List<String> timed =
        new ArrayList<>(
            List.of(Tools.program("time").toString(), "-f", "%M", "-o", memory.toString()));
    timed.addAll(command);
    ProcessBuilder builder =
        new ProcessBuilder(timed)
            .redirectInput(input.toFile())
            .redirectOutput(output.toFile())
            .redirectError(scratch.resolve("errors").toFile());
    builder.environment().remove("DEBUGINFOD_URLS");
    long start = System.nanoTime();
    Process process = builder.start();
    if (!process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.waitFor();
      return Cost.TOO_SLOW;
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    if (process.exitValue() != 0 || Files.size(output) < Files.size(input)) {
      throw new IOException(command + " failed: " + Files.readString(scratch.resolve("errors")));
    }
    return new Cost(seconds, Long.parseLong(Files.readString(memory).strip()) * 1024 / 1e6);
  }
}
