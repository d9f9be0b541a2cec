package dev.stackdecoder.service.internal.store;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.stream.Stream;

/** A folder for unfinished files. What a killed process left goes at a start, after an hour. */
public final class Scratch {
  private static final Duration ABANDONED_AFTER = Duration.ofHours(1);

  private final Path folder;

  public Scratch(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
    long limit = System.currentTimeMillis() - ABANDONED_AFTER.toMillis();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        if (entry.toFile().lastModified() < limit) {
          delete(entry);
        }
      }
    }
  }

  public Path newPath() {
    return folder.resolve(Ids.random());
  }

  /** Deletes a file or a whole folder, if it is there. */
  public static void delete(Path tree) throws IOException {
    if (Files.exists(tree)) {
      try (Stream<Path> entries = Files.walk(tree)) {
        for (Path entry : entries.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(entry);
        }
      }
    }
  }
}
