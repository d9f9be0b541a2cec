package dev.stackdecoder.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.internal.Os;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;

/**
 * A command's input and output. Text is UTF-8, and {@code out} is buffered.
 *
 * @param terminal whether a person watches standard error
 */
record Streams(InputStream in, OutputStream out, OutputStream err, boolean terminal) {
  static Streams standard() {
    // Java cannot tell whether standard error alone is a terminal; the shell launcher can.
    boolean terminal =
        Boolean.getBoolean("stackdecoder.terminal") || (Os.CURRENT == Os.WINDOWS && hasConsole());
    return new Streams(
        System.in,
        new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16),
        System.err,
        terminal);
  }

  /** Whether standard output is a terminal too, and its user has not asked for plain text. */
  boolean colour() {
    return terminal
        && Boolean.getBoolean("stackdecoder.terminalOutput")
        && requireNonNullElse(System.getenv("NO_COLOR"), "").isEmpty()
        && !"dumb".equals(System.getenv("TERM"));
  }

  @SuppressWarnings("SystemConsoleNull")
  private static boolean hasConsole() {
    return System.console() != null;
  }

  void println(String line) throws IOException {
    out.write(line.getBytes(UTF_8));
    out.write('\n');
  }

  /** Writes one line on standard error. */
  void warn(String message) {
    errText().append("stackdecoder: ").append(FrameText.printable(message)).append('\n').flush();
  }

  /** A JSON writer that puts no separator between top-level values. */
  JsonGenerator json() throws IOException {
    return Json.generator(out);
  }

  PrintWriter outText() {
    return new PrintWriter(out, true, UTF_8);
  }

  PrintWriter errText() {
    return new PrintWriter(err, true, UTF_8);
  }

  /** A class of its own, so that text output loads nothing of Jackson. */
  static final class Json {
    static JsonGenerator generator(OutputStream out) throws IOException {
      return new JsonFactory()
          .createGenerator(out)
          .setRootValueSeparator(null)
          .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
    }
  }
}
