package dev.stackdecoder.benchmarks;

import dev.stackdecoder.testing.Command;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/**
 * Indexes libjvm's debug file, uncompressed, with a tenth of its units, with half, with all, and
 * with all nine times over, which is past 2 GiB. Only {@code .debug_info} changes.
 */
final class Scaling {
  private static final int SECTION_HEADERS = 0x28;
  private static final int SECTION_OFFSET = 0x18;
  private static final int COPIES = 9;

  private Scaling() {}

  static void printRows(Scratch scratch, Workload workload)
      throws IOException, InterruptedException {
    Path file = scratch.resolve("scaled.debug");
    Command.tool("objcopy", "--decompress-debug-sections", workload.debugFile(), file).output();
    int section =
        Integer.parseInt(
            Command.tool("readelf", "-SW", file)
                .output()
                .replaceFirst("(?s).*\\[ *(\\d+)] \\.debug_info.*", "$1"));
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      ByteBuffer elf =
          channel
              .map(FileChannel.MapMode.READ_WRITE, 0, channel.size())
              .order(ByteOrder.LITTLE_ENDIAN);
      int place = (int) elf.getLong(SECTION_HEADERS) + 64 * section + SECTION_OFFSET;
      ByteBuffer units =
          elf.slice((int) elf.getLong(place), (int) elf.getLong(place + 8))
              .order(ByteOrder.LITTLE_ENDIAN);
      for (int tenths : List.of(1, 5, 10)) {
        int size = 0;
        while (size < units.limit() / 10 * tenths) {
          size += Integer.BYTES + units.getInt(size);
        }
        elf.putLong(place + 8, size);
        printRow(scratch, file, size);
      }
      channel.position(elf.limit());
      for (int copy = 0; copy < COPIES; copy++) {
        for (units.rewind(); units.hasRemaining(); ) {
          channel.write(units);
        }
      }
      elf.putLong(place, elf.limit()).putLong(place + 8, (long) COPIES * units.limit());
      printRow(scratch, file, (long) COPIES * units.limit());
    }
    Files.delete(file);
  }

  private static void printRow(Scratch scratch, Path file, long size)
      throws IOException, InterruptedException {
    Path cache = scratch.resolve("scaled");
    Contender ours =
        Contender.ours(
                scratch.addresses("none", new long[0], ""), "index", file, "--cache-dir", cache)
            .emptying(cache);
    System.out.printf(
        "| Indexing %d MB of `.debug_info` | %s | | |%n",
        size / 1_000_000, Race.run(scratch, List.of(ours)).of(ours));
  }
}
