package dev.stackdecoder.report.internal.resolve;

import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.report.internal.model.CrashLog;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The one way from a path in a report to a file of this machine. It is closed for an upload. */
final class LocalFiles {

  private final CrashLog log;
  private final ResolveOptions options;
  private @Nullable List<Path> classPath;

  LocalFiles(CrashLog log, ResolveOptions options) {
    this.log = log;
    this.options = options;
  }

  boolean isOpen() {
    return options.local();
  }

  boolean hasLogFolder() {
    return options.logFolder() != null;
  }

  /** The regular file at a path that the report names. */
  @Nullable Path named(String path) {
    Path file = resolve(path);
    return file != null && Files.isRegularFile(file) ? file : null;
  }

  /** The regular file of that name in the report's own folder. */
  @Nullable Path besideLog(String path) {
    return options.logFolder() == null ? null : named(FrameText.fileName(path));
  }

  /** The jars and folders of the report's class path that exist here, in order. */
  List<Path> classPath() {
    if (classPath == null) {
      Set<Path> found = new LinkedHashSet<>();
      for (String entry : new LinkedHashSet<>(log.classPath())) {
        boolean wildcard = entry.endsWith("*");
        Path path = resolve(wildcard ? entry.substring(0, entry.length() - 1) : entry);
        if (path != null && wildcard) {
          found.addAll(filesIn(path, ".jar"));
        } else if (path != null && (Files.isRegularFile(path) || Files.isDirectory(path))) {
          found.add(path);
        } else if (entry.endsWith(".jar")) {
          Path beside = besideLog(entry);
          found.addAll(beside == null ? List.of() : List.of(beside));
        }
      }
      classPath = List.copyOf(found);
    }
    return classPath;
  }

  static List<Path> filesIn(Path folder, String ending) {
    List<Path> jars = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        if (file.toString().endsWith(ending) && Files.isRegularFile(file)) {
          jars.add(file);
        }
      }
    } catch (IOException e) {
      return List.of();
    }
    jars.sort(null);
    return jars;
  }

  /** A report has no working directory, so a relative path starts at the report's folder. */
  private @Nullable Path resolve(String text) {
    String path = log.platform().isWindows() ? text.replace('\\', '/') : text;
    // On Windows, a path such as \\host\share would reach out to the network.
    if (!options.local() || text.replace('\\', '/').startsWith("//")) {
      return null;
    }
    try {
      Path folder = options.logFolder();
      return folder == null ? Path.of(path) : folder.resolve(path);
    } catch (InvalidPathException e) {
      return null;
    }
  }
}
