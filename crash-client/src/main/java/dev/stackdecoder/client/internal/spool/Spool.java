package dev.stackdecoder.client.internal.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stackdecoder.agent.internal.SpoolLayout;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** The reports that wait to be sent. JVMs share it without a lock: the service drops repeats. */
public final class Spool {
  static final int MAX_REPORTS = 100;
  static final long MAX_BYTES = 64 << 20;

  private static final String LIVE = "live-";

  final SpoolLayout layout;

  private record Waiting(Path file, boolean live, long modified) {}

  public Spool(SpoolLayout layout) {
    this.layout = layout;
  }

  public void addDeath(SpooledReport report) throws IOException {
    add(report.key(), report);
  }

  public void addLive(SpooledReport report) throws IOException {
    add(LIVE + report.key(), report);
  }

  private void add(String name, SpooledReport report) throws IOException {
    layout.create();
    replace(layout.reports().resolve(name + ".zip"), report.zipped());
    int count = 0;
    long bytes = 0;
    for (Path file : waiting()) {
      bytes += file.toFile().length();
      if (++count > MAX_REPORTS || bytes > MAX_BYTES) {
        Files.deleteIfExists(file);
      }
    }
  }

  /** The reports, most important first: deaths before live reports, and then the newest. */
  List<Path> waiting() {
    return SpoolLayout.list(layout.reports()).stream()
        .filter(file -> file.toString().endsWith(".zip"))
        .map(
            file ->
                new Waiting(
                    file,
                    file.getFileName().toString().startsWith(LIVE),
                    file.toFile().lastModified()))
        .sorted(
            Comparator.comparing(Waiting::live)
                .thenComparing(Waiting::modified, Comparator.reverseOrder()))
        .map(Waiting::file)
        .toList();
  }

  /** Makes every JVM on this spool wait, restarted ones too. */
  void pause(Duration asked) throws IOException {
    long until =
        System.currentTimeMillis() + Math.min(asked.toMillis(), SpoolLayout.MAX_PAUSE_MILLIS);
    replace(layout.notBefore(), Long.toString(until).getBytes(UTF_8));
  }

  /** Other JVMs see the whole file or none of it, and several may write it at once. */
  private static void replace(Path file, byte[] content) throws IOException {
    Path draft =
        file.resolveSibling(Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
    try {
      // Not a channel, which would refuse a thread that has been interrupted.
      try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
        out.write(content);
        out.getFD().sync();
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
