package dev.stackdecoder.client.internal.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stackdecoder.agent.internal.Processes;
import dev.stackdecoder.agent.internal.SpoolLayout;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What this process was given and the application must get unchanged. Java decodes arguments and
 * variables by the locale, which loses bytes, so they are read from {@code /proc}.
 */
public final class InheritedState {
  /**
   * A variable that the supervisor's JVM must see otherwise than the application is kept under this
   * prefix: as {@code =VALUE}, or empty if it was not set. The launcher script does the same.
   */
  private static final String KEPT = "STACKDECODER_KEPT_";

  private static final int F_SETFD = 2;
  private static final int FD_CLOEXEC = 1;

  private InheritedState() {}

  /** How the JVM takes its arguments. Bytes beyond ASCII are taken for UTF-8 in the C locale. */
  public static Charset encoding() {
    Charset own = Charset.forName(System.getProperty("native.encoding"));
    return own.equals(US_ASCII) ? UTF_8 : own;
  }

  static String toBytes(String text) {
    return new String(text.getBytes(encoding()), ISO_8859_1);
  }

  static List<String> toText(List<String> bytes) {
    return bytes.stream().map(each -> new String(each.getBytes(ISO_8859_1), encoding())).toList();
  }

  /** The program's arguments, decoded again from their bytes if the C locale has garbled any. */
  public static String[] repaired(String[] arguments) throws IOException {
    boolean garbled = Processes.ON_LINUX && String.join("", arguments).indexOf('\ufffd') >= 0;
    return garbled ? toText(lastArguments(arguments.length)).toArray(new String[0]) : arguments;
  }

  /** A path made absolute, even if the C locale has garbled the working folder's name. */
  public static String absolute(String path) {
    File file = new File(path);
    try {
      if (Processes.ON_LINUX && !file.isAbsolute() && file.getAbsolutePath().contains("\ufffd")) {
        return new File(Path.of("/proc/self/cwd").toRealPath().toUri().getPath(), path).getPath();
      }
    } catch (IOException e) {
      // The working folder was deleted, so no name of it works.
    }
    return file.getAbsolutePath();
  }

  static List<String> lastArguments(int count) throws IOException {
    List<String> all = entries("/proc/self/cmdline");
    return all.subList(all.size() - count, all.size());
  }

  /** This process's variables, with these set or, where the value is empty, removed. */
  static List<String> environmentWith(Map<String, String> own) throws IOException {
    Map<String, String> variables = variables();
    own.forEach(
        (name, value) -> {
          variables.putIfAbsent(
              KEPT + name, variables.containsKey(name) ? "=" + variables.get(name) : "");
          variables.compute(name, (unused, before) -> value.isEmpty() ? null : value);
        });
    return list(variables);
  }

  /** The variables as the user gave them. */
  static List<String> usersEnvironment() throws IOException {
    Map<String, String> variables = variables();
    restore(variables);
    return list(variables);
  }

  static void restore(Map<String, String> variables) {
    for (String name : List.copyOf(variables.keySet())) {
      String kept = name.startsWith(KEPT) ? variables.remove(name) : null;
      if (kept != null) {
        variables.compute(
            name.substring(KEPT.length()),
            (unused, ours) -> kept.isEmpty() ? null : kept.substring(1));
      }
    }
  }

  /** Keeps the files that this JVM opened for itself from the programs that it starts. */
  static void hideOwnFiles() {
    for (Path link : SpoolLayout.list(Path.of("/proc/self/fd"))) {
      int file = Integer.parseInt(link.getFileName().toString());
      try {
        if (file > 2
            && Files.readSymbolicLink(link)
                .toString()
                .matches("(?s).*(\\.jar|/lib/modules|/dev/u?random|/v1/runs/\\w+/mark)")) {
          Libc.fcntl(file, F_SETFD, FD_CLOEXEC);
        }
      } catch (IOException e) {
        // It was the listing's own descriptor.
      }
    }
  }

  private static Map<String, String> variables() throws IOException {
    Map<String, String> variables = new LinkedHashMap<>();
    for (String entry : entries("/proc/self/environ")) {
      int equals = entry.indexOf('=');
      if (equals > 0) {
        variables.putIfAbsent(entry.substring(0, equals), entry.substring(equals + 1));
      }
    }
    return variables;
  }

  private static List<String> list(Map<String, String> variables) {
    return variables.entrySet().stream()
        .map(each -> each.getKey() + "=" + each.getValue())
        .toList();
  }

  private static List<String> entries(String file) throws IOException {
    try (InputStream in = new FileInputStream(file)) {
      List<String> entries = List.of(new String(in.readAllBytes(), ISO_8859_1).split("\0", -1));
      return entries.subList(0, entries.size() - 1);
    }
  }
}
