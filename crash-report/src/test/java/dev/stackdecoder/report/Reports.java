package dev.stackdecoder.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.stackdecoder.core.Symbolizer;
import dev.stackdecoder.report.internal.json.ReportJson;
import dev.stackdecoder.report.internal.model.CrashLog;
import dev.stackdecoder.report.internal.parse.LogParser;
import dev.stackdecoder.report.internal.resolve.ResolveOptions;
import dev.stackdecoder.report.internal.resolve.ResolvedReport;
import dev.stackdecoder.report.internal.resolve.Resolver;
import dev.stackdecoder.report.internal.text.ReportText;
import dev.stackdecoder.testing.Tools;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Short ways to read and resolve reports. A report's text is a string of one char a byte. */
final class Reports {
  static final Path EXAMPLES = Tools.projectRoot().resolve("examples");

  private Reports() {}

  static String read(Path file) {
    try {
      return Files.readString(file, ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String resource(String name) {
    try (InputStream in = Reports.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The number of the line of a fixture's source that ends in this comment. */
  static int line(String source, String comment) {
    List<String> lines = resource("/crash/" + source).lines().toList();
    return 1
        + lines.indexOf(
            lines.stream()
                .filter(line -> line.endsWith("// " + comment))
                .findFirst()
                .orElseThrow());
  }

  static CrashLog parse(String text) {
    return LogParser.parse("log", new ByteArrayInputStream(text.getBytes(ISO_8859_1)));
  }

  static ResolvedReport resolve(String text, ResolveOptions options, Path... symbols) {
    try (Symbolizer symbolizer = Symbolizer.builder().symbols(symbols).build()) {
      return Resolver.resolve(symbolizer, parse(text), options);
    }
  }

  static ResolvedReport local(String text, Path... symbols) {
    return resolve(text, ResolveOptions.local(null), symbols);
  }

  static ResolvedReport untrusted(String text, Path... symbols) {
    return resolve(text, ResolveOptions.untrusted(), symbols);
  }

  static String text(ResolvedReport report) {
    return new String(ReportText.of(report), ISO_8859_1);
  }

  static JsonNode json(ResolvedReport report) {
    try {
      return new ObjectMapper().readTree(ReportJson.of(report));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The text at a JSON pointer; empty if there is none. */
  static String at(ResolvedReport report, String pointer) {
    return json(report).at(pointer).asText();
  }
}
