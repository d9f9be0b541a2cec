package dev.stackdecoder.agent.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Small files through {@code java.io}. A channel would load the JDK's network library, which reads
 * {@code java.net.preferIPv4Stack} once and for all, perhaps before the application has set it.
 */
public final class PlainFiles {
  private PlainFiles() {}

  /** Empty if it cannot be read. */
  public static String text(File file) {
    try (InputStream in = new FileInputStream(file)) {
      return new String(in.readNBytes(4 << 20), UTF_8);
    } catch (IOException e) {
      return "";
    }
  }

  /** Replaces a file atomically. Only one process may write that file. */
  static void replace(Path file, String text) throws IOException {
    File draft = new File(file + ".tmp");
    try (OutputStream out = new FileOutputStream(draft)) {
      out.write(text.getBytes(UTF_8));
    }
    // Windows does not rename over a file, and Files.move costs the start a millisecond.
    if (!draft.renameTo(file.toFile())) {
      Files.move(draft.toPath(), file, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  /** Parses a properties file up to its first malformed line. */
  public static Properties properties(String text) {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(text));
    } catch (IOException | IllegalArgumentException e) {
      // A malformed escape.
    }
    return properties;
  }

  /** Adds a line of a properties file. {@link Properties#store} would fix the time zone. */
  public static void addProperty(StringBuilder text, String name, @Nullable Object value) {
    if (value != null) {
      String escaped =
          value.toString().replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r");
      text.append(name).append(escaped.startsWith(" ") ? "=\\" : "=").append(escaped).append('\n');
    }
  }

  /** A time or a size; 0 if it is missing or damaged. */
  public static long number(String text) {
    try {
      return Math.max(0, Long.parseLong(text.strip()));
    } catch (NumberFormatException e) {
      return 0;
    }
  }

  /** The number after a label at the start of a line, as in {@code VmRSS: 12 kB}; else 0. */
  static long numberAfter(String label, String text) {
    for (String line : text.split("\n", -1)) {
      if (line.startsWith(label)) {
        return number(line.substring(label.length()).strip().split(" ", -1)[0]);
      }
    }
    return 0;
  }
}
