package dev.stackdecoder.agent.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Reads the build ids of a Linux process's libraries from its memory, since JNI loaders delete the
 * files. decoder-process can do the same, but would bring JNA and channels into the application.
 */
final class BuildIds {
  private static final int PT_LOAD = 1;
  private static final int PT_NOTE = 4;
  private static final int NT_GNU_BUILD_ID = 3;
  private static final int MAX_BYTES = 1 << 16;
  private static final String DELETED = " (deleted)";

  private BuildIds() {}

  /** The paths of the mapped files that have code, by the address of their first byte. */
  static Map<Long, String> libraries(long pid) throws IOException {
    Map<Long, String> libraries = new TreeMap<>();
    try (BufferedReader maps =
        new BufferedReader(new FileReader("/proc/" + pid + "/maps", UTF_8))) {
      long start = 0;
      String first = "";
      for (String line = maps.readLine(); line != null; line = maps.readLine()) {
        int slash = line.indexOf('/');
        if (slash < 0) {
          continue;
        }
        String[] fields = line.split(" ", 4);
        String path =
            line.substring(slash, line.length() - (line.endsWith(DELETED) ? DELETED.length() : 0));
        // lld starts the code in the file's first page, so that mapping has offset 0 too.
        boolean continues = path.equals(first) && fields[1].contains("x");
        if (Long.parseUnsignedLong(fields[2], 16) == 0 && !continues) {
          start = Long.parseUnsignedLong(line.substring(0, line.indexOf('-')), 16);
          first = path;
        }
        if (path.equals(first) && fields[1].contains("x")) {
          libraries.put(start, path);
        }
      }
    }
    return libraries;
  }

  /** The ids in hex. A path from which two different builds are loaded is left out. */
  static Map<String, String> byPath(long pid, Map<Long, String> libraries) {
    Map<String, String> ids = new TreeMap<>();
    try (RandomAccessFile memory = new RandomAccessFile("/proc/" + pid + "/mem", "r")) {
      for (Map.Entry<Long, String> library : libraries.entrySet()) {
        String id = at(memory, library.getKey());
        ids.put(library.getValue(), id.equals(ids.getOrDefault(library.getValue(), id)) ? id : "");
      }
    } catch (IOException e) {
      // A process with capabilities may not read even its own memory.
    }
    ids.values().removeAll(List.of(""));
    return ids;
  }

  /** Empty if it has none, or was unloaded meanwhile. */
  private static String at(RandomAccessFile memory, long base) {
    try {
      ByteBuffer header = read(memory, base, 64);
      if (header.get(0) != 0x7f || header.get(1) != 'E') {
        return "";
      }
      int word = header.get(4) == 1 ? 4 : 8;
      int size = header.getShort(30 + 3 * word);
      ByteBuffer table =
          read(
              memory,
              base + word(header, 24 + word, word),
              (long) size * header.getShort(32 + 3 * word));
      Long bias = null;
      for (int at = 0; bias == null && at < table.limit(); at += size) {
        if (table.getInt(at) == PT_LOAD) {
          bias = base + word(table, at + word, word) - word(table, at + 2 * word, word);
        }
      }
      String id = "";
      for (int at = 0; bias != null && id.isEmpty() && at < table.limit(); at += size) {
        if (table.getInt(at) == PT_NOTE) {
          ByteBuffer notes =
              read(
                  memory,
                  bias + word(table, at + 2 * word, word),
                  word(table, at + 4 * word, word));
          id = inNotes(notes, word(table, at + size - word, word) == 8 ? 7 : 3);
        }
      }
      return id;
    } catch (IOException | IndexOutOfBoundsException e) {
      return "";
    }
  }

  private static String inNotes(ByteBuffer notes, int padding) {
    for (int at = 0; at + 16 <= notes.limit(); ) {
      int value = (at + 12 + (notes.getInt(at) & (MAX_BYTES - 1)) + padding) & ~padding;
      int end = value + (notes.getInt(at + 4) & (MAX_BYTES - 1));
      if (notes.getInt(at + 8) == NT_GNU_BUILD_ID
          && notes.slice(at + 12, 4).equals(UTF_8.encode("GNU\0"))) {
        byte[] id = new byte[end - value];
        notes.get(value, id);
        return HexFormat.of().formatHex(id);
      }
      at = (end + padding) & ~padding;
    }
    return "";
  }

  private static ByteBuffer read(RandomAccessFile memory, long address, long size)
      throws IOException {
    byte[] bytes = new byte[(int) Math.max(0, Math.min(size, MAX_BYTES))];
    memory.seek(address);
    memory.readFully(bytes);
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }

  private static long word(ByteBuffer buffer, int at, int size) {
    return size == 8 ? buffer.getLong(at) : Integer.toUnsignedLong(buffer.getInt(at));
  }
}
