package dev.stackdecoder.agent.internal;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The paths in a spool, the folder where reports wait. docs/agent.md describes each file. */
public final class SpoolLayout {
  public static final long MAX_PAUSE_MILLIS = 3_600_000;

  private final Path root;

  public SpoolLayout(Path spool) {
    root = spool.resolve("v1");
  }

  static SpoolLayout of(String spool) {
    try {
      return new SpoolLayout(Path.of(spool));
    } catch (InvalidPathException e) {
      return new SpoolLayout(FolderAlias.of(spool, e));
    }
  }

  /** Makes the folders. Only this user may enter them, since logs arrive unscrubbed. */
  public void create() throws IOException {
    if (Files.isDirectory(reports())) {
      return;
    }
    PrivateFolder.create(root);
    Files.createDirectories(logs());
    Files.createDirectories(runs());
    Files.createDirectories(reports());
  }

  public Path logs() {
    return root.resolve("logs");
  }

  /** The path that {@code -XX:ErrorFile} gives a process's crash log. */
  public Path log(String pid) {
    return logs().resolve("hs_err_pid" + pid + ".log");
  }

  /** Whether a log lies where {@link #log} puts it, in this spool or another. */
  public static boolean isInASpool(Path log) {
    return log.endsWith("v1/logs/" + log.getFileName());
  }

  public Path runs() {
    return root.resolve("runs");
  }

  public Run run(String id) {
    return new Run(runs().resolve(id));
  }

  public Path reports() {
    return root.resolve("reports");
  }

  public Path notBefore() {
    return root.resolve("not-before");
  }

  /** Whether a report is of a JVM that still waits for its own uploader to send it. */
  public boolean isBeingSent(Path report) {
    Run run = run(report.getFileName().toString().replace(".zip", ""));
    return run.has(Run.FACTS) && run.liveness() == Run.Liveness.ALIVE;
  }

  /** Whether the service's {@code Retry-After} still holds. */
  public boolean isPaused() {
    File file = notBefore().toFile();
    long left =
        file.exists() ? PlainFiles.number(PlainFiles.text(file)) - System.currentTimeMillis() : 0;
    // A pause beyond the maximum was written under a wrong clock.
    return left > 0 && left <= MAX_PAUSE_MILLIS;
  }

  /** What a folder holds; nothing if another JVM has removed it. */
  public static List<Path> list(Path folder) {
    // A DirectoryStream would load fifteen classes before main.
    String[] names = folder.toFile().list();
    List<Path> files = new ArrayList<>();
    for (String name : names == null ? new String[0] : names) {
      files.add(folder.resolve(name));
    }
    return files;
  }
}
