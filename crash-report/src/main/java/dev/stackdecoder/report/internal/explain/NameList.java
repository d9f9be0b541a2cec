package dev.stackdecoder.report.internal.explain;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** A section of {@code names.txt}: whole names, and beginnings of names that end in a star. */
public final class NameList {
  private static final String FILE = resource("names.txt");

  static final NameList IGNORED = new NameList("ignored");
  public static final NameList GENERIC = new NameList("generic");
  static final NameList JAVA_LIBRARIES = new NameList("java libraries");
  static final NameList JAVA_PLUMBING = new NameList("java plumbing");

  private final Set<String> names = new HashSet<>();
  private final List<String> beginnings = new ArrayList<>();

  public NameList(String section) {
    boolean inSection = false;
    for (String line : FILE.split("\n", -1)) {
      if (line.startsWith("[")) {
        inSection = line.equals("[" + section + "]");
      } else if (inSection && !line.isEmpty() && !line.startsWith("#")) {
        for (String entry : line.split(", ", -1)) {
          if (entry.endsWith("*")) {
            beginnings.add(entry.substring(0, entry.length() - 1));
          } else {
            names.add(entry);
          }
        }
      }
    }
  }

  public boolean contains(String name) {
    for (String beginning : beginnings) {
      if (name.startsWith(beginning)) {
        return true;
      }
    }
    return names.contains(name);
  }

  /** A text file beside this class. */
  public static String resource(String name) {
    try (InputStream in = Objects.requireNonNull(NameList.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
