package dev.stackdecoder.demangle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Names with their complete forms, for tests that need no tool. */
final class Examples {
  record Example(String name, String complete) {}

  private Examples() {}

  static List<Example> all() {
    try (InputStream in = Examples.class.getResourceAsStream("/demangle/examples.tsv")) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isEmpty() && !line.startsWith("#"))
          .map(line -> line.split("\t", 2))
          .map(columns -> new Example(columns[0], columns[1]))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
