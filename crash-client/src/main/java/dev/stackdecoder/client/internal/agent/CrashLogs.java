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

  /** The log of a process that dies now and has this one's working folder. */
  public static @Nullable Found ofProcess(
      SpoolLayout spool, long pid, List<String> given, String runId, long startedAt)
      throws IOException {
    List<String> patterns = new ArrayList<>(given);
    // Where HotSpot writes when it is told nothing, or cannot write there.
    patterns.add(DEFAULT_LOG);
    patterns.add(Path.of(System.getProperty("java.io.tmpdir"), DEFAULT_LOG).toString());
    return find(places(spool, pid, patterns), runId, startedAt, Long.MAX_VALUE);
  }

  /** The spool's place for a log, and those of the patterns that are known. */
  static List<Path> places(SpoolLayout spool, long pid, List<String> patterns) {
    List<Path> places = new ArrayList<>(List.of(spool.log(Long.toString(pid))));
    for (String pattern : patterns) {
      try {
        places.add(Path.of(pattern.replace("%%", "\0").replace("%p", "" + pid).replace('\0', '%')));
      } catch (InvalidPathException e) {
        // Not a name in this locale; the other places may still have the log.
      }
    }
    return places;
  }

  /**
   * The first log that names the run or, cut short and naming none, was written in its time.
   *
   * @param from milliseconds since the epoch, like {@code until}
   */
  static @Nullable Found find(List<Path> places, String runId, long from, long until)
      throws IOException {
    for (Path file : places) {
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
