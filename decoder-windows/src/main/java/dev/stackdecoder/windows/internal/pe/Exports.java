package dev.stackdecoder.windows.internal.pe;

import dev.stackdecoder.demangle.internal.Schemes;
import dev.stackdecoder.internal.Cursor;
import dev.stackdecoder.internal.NameBudget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The exported functions that have names. */
final class Exports {
  private static final int JUMP = 0xe9;
  private static final int JUMP_SIZE = 5;

  private Exports() {}

  /** Names by RVA. Functions that the linker folded into one share theirs. */
  static Map<Long, List<String>> read(PeFile pe) {
    Map<Long, List<String>> exports = new HashMap<>();
    Cursor header = pe.table(PeFile.Directory.EXPORTS);
    long nameCount = header == null ? 0 : header.seek(24).u32();
    if (header == null || nameCount == 0) {
      return exports;
    }
    RvaReader reader = new RvaReader(pe);
    long addressCount = header.seek(20).u32();
    Cursor addresses = reader.at(header.skip(4).u32()).take(4 * addressCount);
    Cursor names = reader.at(header.u32()).take(4 * nameCount);
    Cursor ordinals = reader.at(header.u32()).take(2 * nameCount);
    NameBudget budget = new NameBudget(pe.file);
    long firstAddress = addresses.position();
    while (names.hasRemaining()) {
      long name = names.u32();
      long rva = addresses.seek(firstAddress + 4L * ordinals.u16()).u32();
      long inTable = rva - pe.rvaOf(PeFile.Directory.EXPORTS);
      boolean forwarded = inTable >= 0 && inTable < header.end();
      if (!forwarded && pe.isCode(rva)) {
        exports
            .computeIfAbsent(
                pe.machine == Machine.ARMNT ? rva & ~1L : rva, unused -> new ArrayList<>())
            .add(Schemes.withoutX86Decoration(budget.string(reader.at(name))));
      }
    }
    if (pe.machine == Machine.AMD64 || pe.machine == Machine.I386) {
      for (Section section : pe.sections) {
        if (section.name().equals(".text")) {
          followThunks(Cursor.littleEndian(pe.bytesOf(section)), section.rva(), exports);
          break;
        }
      }
    }
    return exports;
  }

  /**
   * An incremental link exports entries of a table of jumps, which opens the code after one entry
   * of padding. A jump anywhere else may be a tail call, whose target is another function.
   */
  private static void followThunks(Cursor text, long rva, Map<Long, List<String>> exports) {
    if (text.remaining() < JUMP_SIZE || text.s32() != 0xcccccccc || text.u8() != 0xcc) {
      return;
    }
    while (text.remaining() >= JUMP_SIZE && text.u8() == JUMP) {
      int distance = text.s32();
      long next = rva + text.position();
      List<String> names = exports.get(next - JUMP_SIZE);
      if (names != null) {
        exports.putIfAbsent(next + distance, names);
      }
    }
  }
}
