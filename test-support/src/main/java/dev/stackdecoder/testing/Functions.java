package dev.stackdecoder.testing;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

/**
 * The functions of an ELF file, as nm lists them: addresses to ask for, from outside the product.
 */
public final class Functions {
  /** A function by its mangled name. */
  public record Symbol(String name, long start, long size) {}

  private Functions() {}

  public static List<Symbol> of(Path file) {
    List<Symbol> functions = new ArrayList<>();
    for (String line :
        Command.tool("llvm-nm", "-S", "--defined-only", file).output().lines().toList()) {
      String[] fields = line.split(" ", 4);
      if (fields.length == 4 && "tTW".contains(fields[2])) {
        functions.add(
            new Symbol(
                fields[3], Long.parseUnsignedLong(fields[0], 16), Long.parseLong(fields[1], 16)));
      }
    }
    return functions;
  }

  public static Symbol named(Path file, String namePart) {
    return of(file).stream()
        .filter(symbol -> symbol.name().contains(namePart))
        .findFirst()
        .orElseThrow();
  }

  /** The id by which Breakpad and Mozilla's servers know a little-endian file. */
  public static String debugId(Path file) {
    String buildId =
        Command.tool("readelf", "-n", file).output().replaceFirst("(?s).*Build ID: (\\w+).*", "$1");
    ByteBuffer id =
        ByteBuffer.wrap(HexFormat.of().parseHex(buildId)).order(ByteOrder.LITTLE_ENDIAN);
    return "%08X%04X%04X%016X0"
        .formatted(id.getInt(), id.getShort(), id.getShort(), Long.reverseBytes(id.getLong()));
  }

  public static long[] everyAddress(Path file) {
    return of(file).stream()
        .flatMapToLong(symbol -> LongStream.range(symbol.start(), symbol.start() + symbol.size()))
        .distinct()
        .sorted()
        .toArray();
  }

  /** Addresses spread evenly over the bytes of functions, the same on every run. */
  public static long[] seededAddresses(Path file, int count) {
    List<Symbol> functions = of(file).stream().filter(symbol -> symbol.size() > 0).toList();
    long[] ends = functions.stream().mapToLong(Symbol::size).toArray();
    Arrays.parallelPrefix(ends, Long::sum);
    return new Random(1)
        .longs(count, 0, ends[ends.length - 1])
        .map(
            position -> {
              int found = Arrays.binarySearch(ends, position);
              int index = found >= 0 ? found + 1 : -found - 1;
              return functions.get(index).start()
                  + functions.get(index).size()
                  - (ends[index] - position);
            })
        .toArray();
  }
}
