package dev.stackdecoder.macho.internal;

import dev.stackdecoder.internal.Cursor;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Follows the pointers in an image's data. With chained fixups, a pointer in the file is a bit
 * field that the loader turns into an address. Not thread-safe.
 */
final class DataPointers {
  private static final int PLAIN = 0;
  private static final int ARM64E = 1;
  private static final int PTR_64 = 2;
  private static final int PTR_32 = 3;
  private static final int PTR_64_OFFSET = 6;
  private static final int ARM64E_USERLAND = 9;
  private static final int ARM64E_USERLAND24 = 12;

  private final MachOFile macho;
  private final int format;
  private final IdentityHashMap<Section, Cursor> cursors = new IdentityHashMap<>();
  private long room;

  DataPointers(MachOFile macho) {
    this.macho = macho;
    this.format = format(macho);
    this.room = macho.file.size();
  }

  private static int format(MachOFile macho) {
    Cursor in = macho.table(MachOFile.LC_DYLD_CHAINED_FIXUPS, 0, "chained fixups");
    if (in == null) {
      // The first arm64e files have the same fields, and describe their chains elsewhere.
      return macho.architecture.equals("arm64e") ? ARM64E : PLAIN;
    }
    long starts = in.skip(4).u32();
    for (int left = in.count(in.seek(starts).u32(), 4); left > 0; left--) {
      long segment = in.u32();
      if (segment != 0) {
        return in.seek(starts + segment + 6).u16();
      }
    }
    return PLAIN;
  }

  /** A cursor that the next call may move; null unless the file has that many bytes there. */
  @Nullable Cursor at(long address, long size) {
    Section section = macho.sectionAt(address);
    if (section == null || section.offset() < 0 || size > section.end() - address) {
      return null;
    }
    Cursor cursor = cursors.get(section);
    if (cursor == null) {
      cursor = macho.cursor(section.name(), section.offset(), section.size());
      room -= section.size();
      if (room < 0) {
        throw cursor.damaged("sections overlap");
      }
      cursors.put(section, cursor);
    }
    return cursor.seek(address - section.address());
  }

  /** Where the pointer at an address leads; 0 if nowhere, or into another image. */
  long follow(long address) {
    Cursor in = at(address, macho.pointerSize);
    long bits = in == null ? 0 : in.unsigned(macho.pointerSize);
    if (bits == 0) {
      return 0;
    }
    long base = macho.loadBase();
    return switch (format) {
      case PLAIN -> bits;
      case PTR_32 -> (bits & 1L << 31) != 0 ? 0 : low(bits, 26);
      case PTR_64 -> bits < 0 ? 0 : low(bits, 36);
      case PTR_64_OFFSET -> bits < 0 ? 0 : base + low(bits, 36);
      case ARM64E, ARM64E_USERLAND, ARM64E_USERLAND24 -> {
        boolean bound = (bits & 1L << 62) != 0;
        boolean signed = bits < 0;
        yield bound
            ? 0
            : signed ? base + low(bits, 32) : (format == ARM64E ? 0 : base) + low(bits, 43);
      }
      default -> 0;
    };
  }

  private static long low(long bits, int count) {
    return bits & ((1L << count) - 1);
  }
}
