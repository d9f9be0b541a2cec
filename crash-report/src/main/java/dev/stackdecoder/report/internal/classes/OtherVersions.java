package dev.stackdecoder.report.internal.classes;

import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.report.internal.model.Crash;
import dev.stackdecoder.report.internal.model.Mapping;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/**
 * Knows the jars that are another version than the one that ran. Their classes seldom show it: most
 * methods keep their code from one release to the next, while their lines move.
 *
 * <p>A jar is spelled as its path, or as {@code app.jar!/lib/inner.jar}.
 */
final class OtherVersions {
  private static final int LONGEST_RECORD = 4096;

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
  OtherVersions(Crash crash, Collection<String> withOtherLibraries) {
    for (String jar : withOtherLibraries) {
      this.withOtherLibraries.add(canonical(jar));
    }
    List<String> paths = new ArrayList<>(crash.classPath());
    // JDK 8 maps each jar that it opens.
    for (Mapping mapping : crash.modules().mappings()) {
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

  /** A jar's name with its version. One that was renamed, or stored by its hash, may record it. */
  static String publishedName(JarFile jar) throws IOException {
    if (JarName.of(jar.getName()) != null || jar.getEntry("META-INF/maven/") == null) {
      return jar.getName();
    }
    List<JarEntry> records = new ArrayList<>();
    for (JarEntry entry : Collections.list(jar.entries())) {
      if (entry.getName().startsWith("META-INF/maven/")
          && entry.getName().endsWith("/pom.properties")) {
        records.add(entry);
      }
    }
    // A jar with several is made of others, and is none of them.
    if (records.size() != 1) {
      return jar.getName();
    }
    try (InputStream in = jar.getInputStream(records.get(0))) {
      Properties artifact = new Properties();
      artifact.load(new ByteArrayInputStream(in.readNBytes(LONGEST_RECORD)));
      return artifact.getProperty("artifactId") + "-" + artifact.getProperty("version") + ".jar";
    } catch (IllegalArgumentException badEscape) {
      return jar.getName();
    }
  }

  /** What speaks against the jar of a class; null if nothing does. */
  @Nullable String against(ClassFinder.Found found) {
    JarName name = JarName.of(found.publishedName());
    Set<String> ran = name == null ? null : versionsThatRan.get(name.artifact());
    if (name != null && ran != null && !ran.contains(name.version())) {
      return "the report names another version of it";
    }
    return withOtherLibraries.contains(canonical(found.origin()))
        ? "its native library is not the one that crashed"
        : null;
  }

  private static String canonical(String jar) {
    int end = jar.contains("!/") ? jar.indexOf("!/") : jar.length();
    return Path.of(jar.substring(0, end)).toAbsolutePath().normalize() + jar.substring(end);
  }
}
