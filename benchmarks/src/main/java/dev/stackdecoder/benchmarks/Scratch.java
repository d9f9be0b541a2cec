package dev.stackdecoder.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.Stream;

/** A temporary folder. */
record Scratch(Path path) implements AutoCloseable {
  static Scratch create() throws IOException {
    return new Scratch(Files.createTempDirectory("stackdecoder-benchmark"));
  }

  Path resolve(String name) {
    return path.resolve(name);
  }

  /** Writes addresses a line each, with a suffix on each line. */
  Path addresses(String name, long[] addresses, String suffix) throws IOException {
    return Files.write(
        resolve(name),
        Arrays.stream(addresses)
            .mapToObj(address -> "0x" + Long.toHexString(address) + suffix)
            .toList());
  }

  static void delete(Path folder) throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    delete(path);
  }
}
