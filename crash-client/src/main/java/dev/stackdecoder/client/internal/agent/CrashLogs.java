package dev.stackdecoder.client.internal.agent;

import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.agent.internal.Run;
import dev.stackdecoder.agent.internal.SpoolLayout;
import dev.stackdecoder.report.internal.parse.LogParser;
import dev.stackdecoder.report.internal.parse.ParsedLog;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the log of a run. Its name has only a process id, which other runs may have too. */
public final class CrashLogs {
  private static final String DEFAULT_LOG = "hs_err_pid%p.log";
  private static final int MAX_BYTES = 16 << 20;

  /** Some file systems round the time of a file down. */
  private static final long CLOCK_SLACK_MILLIS = 2_000;

  private CrashLogs() {}

  public record Found(Path file, ParsedLog log) {

    /** Deletes the log if it lies in a spool. One that the user sent elsewhere is kept. */
    public void discard() throws IOException {
      if (SpoolLayout.isInASpool(file)) {
        Files.deleteIfExists(file);
      }
    }
  }

  /**
   * Finds the log of a process that is dying or has just died, and has this one's working folder.
   */
  public static @Nullable Found ofProcess(
      SpoolLayout spool, long pid, List<String> given, String runId, long startedAt)
      throws IOException {
    List<String> patterns = new ArrayList<>(given);
    // HotSpot writes here without -XX:ErrorFile, or when it cannot open that file.
    patterns.add(DEFAULT_LOG);
    patterns.add(Path.of(System.getProperty("java.io.tmpdir"), DEFAULT_LOG).toString());
    return find(candidates(spool, pid, patterns), runId, startedAt, Long.MAX_VALUE);
  }

  /** A log's path in the spool, and the paths that {@code -XX:ErrorFile} patterns give. */
  static List<Path> candidates(SpoolLayout spool, long pid, List<String> patterns) {
    List<Path> candidates = new ArrayList<>(List.of(spool.log(Long.toString(pid))));
    for (String pattern : patterns) {
      try {
        candidates.add(
            Path.of(pattern.replace("%%", "\0").replace("%p", "" + pid).replace('\0', '%')));
      } catch (InvalidPathException e) {
        // Not a name in this locale; the other paths may still have the log.
      }
    }
    return candidates;
  }

  /**
   * The first log that has the run's id in a thread's name. A log without such a thread counts if
   * it was written in the given time.
   *
   * @param from milliseconds since the epoch, like {@code until}
   */
  static @Nullable Found find(List<Path> candidates, String runId, long from, long until)
      throws IOException {
    for (Path file : candidates) {
      long written = file.toFile().lastModified();
      ParsedLog log = written >= from - CLOCK_SLACK_MILLIS ? read(file) : null;
      if (log != null
          && (log.text().raw().contains(Run.THREAD_NAME)
              ? log.text().raw().contains(Run.THREAD_NAME + runId)
              : written <= until)) {
        return new Found(file, log);
      }
    }
    return null;
  }

  private static @Nullable ParsedLog read(Path file) throws IOException {
    // ErrorFile may be /dev/stderr.
    if (!Files.isRegularFile(file)) {
      return null;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return LogParser.parse(file.toString(), in.readNBytes(MAX_BYTES));
    } catch (NoSuchFileException | UnreadableFileException e) {
      return null;
    }
  }
}
