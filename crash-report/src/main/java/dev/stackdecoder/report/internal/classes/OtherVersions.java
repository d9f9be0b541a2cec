package dev.stackdecoder.report.internal.classes;

import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.report.internal.model.CrashLog;
import dev.stackdecoder.report.internal.model.Mapping;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Knows the jars that are another version than the one that ran. Their classes seldom show it: most
 * methods keep their code from one release to the next, while their lines move.
 *
 * <p>A jar is spelled as its path, or as {@code app.jar!/lib/inner.jar}.
 */
final class OtherVersions {
  private final Map<String, Set<String>> versionsThatRan = new HashMap<>();
  private final Set<String> withOtherLibraries = new HashSet<>();

  /** What {@code rocksdbjni-10.4.2-linux64.jar} says. */
  private record JarName(String artifact, String version) {
    static @Nullable JarName of(String path) {
      String name = FrameText.fileName(path);
      int start = name.endsWith(".jar") ? name.indexOf('-') + 1 : 0;
      while (start > 0 && !Character.isDigit(name.charAt(start))) {
        start = name.indexOf('-', start) + 1;
      }
      if (start == 0) {
        return null;
      }
      int end = start;
      while (Character.isDigit(name.charAt(end))
          || (name.charAt(end) == '.' && Character.isDigit(name.charAt(end + 1)))) {
        end++;
      }
      return new JarName(name.substring(0, start), name.substring(start, end));
    }
  }

  /** Takes the jars whose native libraries were refused. */
  OtherVersions(CrashLog log, Collection<String> withOtherLibraries) {
    for (String jar : withOtherLibraries) {
      this.withOtherLibraries.add(canonical(jar));
    }
    List<String> paths = new ArrayList<>(log.classPath());
    // JDK 8 maps each jar that it opens.
    for (Mapping mapping : log.modules().mappings()) {
      paths.add(mapping.path());
    }
    for (String path : paths) {
      JarName name = JarName.of(path);
      if (name != null) {
        versionsThatRan.putIfAbsent(name.artifact(), new HashSet<>());
        versionsThatRan.get(name.artifact()).add(name.version());
      }
    }
  }

  /** What speaks against a jar; null if nothing does. */
  @Nullable String against(String jar) {
    JarName name = JarName.of(jar);
    Set<String> ran = name == null ? null : versionsThatRan.get(name.artifact());
    if (name != null && ran != null && !ran.contains(name.version())) {
      return "the report names another version of it";
    }
    return withOtherLibraries.contains(canonical(jar))
        ? "its native library is not the one that crashed"
        : null;
  }

  private static String canonical(String jar) {
    int end = jar.contains("!/") ? jar.indexOf("!/") : jar.length();
    return Path.of(jar.substring(0, end)).toAbsolutePath().normalize() + jar.substring(end);
  }
}
