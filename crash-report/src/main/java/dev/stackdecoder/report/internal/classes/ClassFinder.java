package dev.stackdecoder.report.internal.classes;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Reads the class files of some names from folders and jars, opening each jar once. */
final class ClassFinder {
  private static final int MAX_CLASS_BYTES = 16 << 20;
  private static final int MAX_ROOTS = 10_000;
  private static final List<String> FOLDERS_IN_JAR =
      List.of("", "BOOT-INF/classes/", "WEB-INF/classes/", "classes/");

  private final Set<String> names;
  private final int javaVersion;
  private final boolean firstOnly;
  private final Map<String, List<ClassFile>> found = new HashMap<>();
  private final Deque<Path> roots = new ArrayDeque<>();

  private ClassFinder(Set<String> names, int javaVersion, boolean firstOnly) {
    this.names = names;
    this.javaVersion = javaVersion;
    this.firstOnly = firstOnly;
  }

  /**
   * The classes by name.
   *
   * @param javaVersion picks among the versions in a multi-release jar
   * @param firstOnly whether the roots are a class path, on which the first class hides the others
   */
  static Map<String, List<ClassFile>> find(
      Set<String> names, List<Path> roots, int javaVersion, boolean firstOnly) {
    ClassFinder finder = new ClassFinder(names, javaVersion, firstOnly);
    finder.roots.addAll(roots);
    Set<Path> seen = new HashSet<>();
    while (!finder.roots.isEmpty() && seen.size() < MAX_ROOTS && !finder.isDone()) {
      Path root = finder.roots.removeFirst();
      if (seen.add(root.toAbsolutePath().normalize())) {
        finder.search(root);
      }
    }
    return finder.found;
  }

  private boolean isDone() {
    return names.isEmpty() || (firstOnly && found.size() == names.size());
  }

  private void search(Path root) {
    try {
      if (Files.isDirectory(root)) {
        searchFolder(root);
      } else if (Files.isRegularFile(root)) {
        searchJar(root);
      }
    } catch (IOException | InvalidPathException e) {
      // Most symbol files are no jars, and a frame without its line is still a frame.
    }
  }

  private void searchFolder(Path folder) throws IOException {
    for (String name : names) {
      Path file = folder.resolve(entryName(name));
      if (file.startsWith(folder) && Files.isRegularFile(file)) {
        add(name, Files.newInputStream(file));
      }
    }
  }

  private void searchJar(Path file) throws IOException {
    Runtime.Version version = Runtime.Version.parse(String.valueOf(Math.max(javaVersion, 8)));
    try (JarFile jar = new JarFile(file.toFile(), false, ZipFile.OPEN_READ, version)) {
      for (String name : names) {
        for (String folder : FOLDERS_IN_JAR) {
          ZipEntry entry = jar.getEntry(folder + entryName(name));
          if (entry != null) {
            add(name, jar.getInputStream(entry));
          }
        }
      }
      Manifest manifest = firstOnly && !isDone() ? jar.getManifest() : null;
      String more =
          manifest == null
              ? null
              : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
      String[] entries = more == null ? new String[0] : more.split(" ", -1);
      for (int i = entries.length - 1; i >= 0; i--) {
        if (!entries[i].isEmpty() && !entries[i].replace('\\', '/').startsWith("//")) {
          roots.addFirst(file.resolveSibling(entries[i].replace("%20", " ")));
        }
      }
    }
  }

  private void add(String name, InputStream stream) throws IOException {
    try (stream) {
      ClassFile file =
          firstOnly && found.containsKey(name)
              ? null
              : ClassFile.read(stream.readNBytes(MAX_CLASS_BYTES));
      if (file != null && file.name().equals(name)) {
        found.computeIfAbsent(name, unused -> new ArrayList<>()).add(file);
      }
    }
  }

  private static String entryName(String className) {
    return className.replace('.', '/') + ".class";
  }
}
