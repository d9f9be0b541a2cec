package dev.stackdecoder.windows.internal.pe;

import dev.stackdecoder.internal.Cursor;
import dev.stackdecoder.internal.Order;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The bounds of functions, from {@code .pdata}. Leaf functions have no entry, and x86 has no table.
 */
public final class FunctionTable {
  /** An entry as the file has it. On ARM, {@code unwindData} may be packed data and no RVA. */
  public record Entry(long start, long end, long unwindData) {}

  /** Adjoining entries of the function whose entry point is at {@code function}. */
  public record Piece(long start, long end, long function) {}

  static final int UNW_FLAG_CHAININFO = 4;
  static final int MAX_CHAIN_LENGTH = 32;

  private final List<Piece> pieces = new ArrayList<>();
  private final long[] starts;

  public FunctionTable(PeFile pe) {
    RvaReader reader = new RvaReader(pe);
    for (Entry entry : entries(pe, reader)) {
      long function = pe.machine == Machine.AMD64 ? primaryOf(entry, reader) : entry.start();
      Piece last = pieces.isEmpty() ? null : pieces.get(pieces.size() - 1);
      if (last != null
          && last.function() == function
          && last.end() == entry.start()
          && function != entry.start()) {
        pieces.set(pieces.size() - 1, new Piece(last.start(), entry.end(), function));
      } else {
        pieces.add(new Piece(entry.start(), entry.end(), function));
      }
    }
    starts = pieces.stream().mapToLong(Piece::start).toArray();
  }

  List<Piece> pieces() {
    return pieces;
  }

  public @Nullable Piece pieceAt(long rva) {
    int index = Order.floor(starts, rva);
    return index >= 0 && rva < pieces.get(index).end() ? pieces.get(index) : null;
  }

  /** The entries, in order of address. */
  static List<Entry> entries(PeFile pe, RvaReader reader) {
    List<Entry> entries = new ArrayList<>();
    Cursor in = pe.table(PeFile.Directory.EXCEPTIONS);
    boolean arm = pe.machine == Machine.ARM64 || pe.machine == Machine.ARMNT;
    if (in == null || !(arm || pe.machine == Machine.AMD64)) {
      return entries;
    }
    while (in.remaining() >= (arm ? 8 : 12)) {
      Entry entry = arm ? armEntry(in, pe, reader) : new Entry(in.u32(), in.u32(), in.u32());
      // Incremental links leave empty entries to grow into.
      if (entry.start() != 0 && entry.start() < entry.end()) {
        entries.add(entry);
      }
    }
    entries.sort(Comparator.comparingLong(Entry::start));
    return entries;
  }

  private static Entry armEntry(Cursor in, PeFile pe, RvaReader reader) {
    long start = in.u32() & ~1L;
    long data = in.u32();
    boolean packed = (data & 3) != 0;
    long instructions = packed || data == 0 ? data >> 2 & 0x7ff : reader.at(data).u32() & 0x3ffff;
    return new Entry(start, start + instructions * (pe.machine == Machine.ARM64 ? 4 : 2), data);
  }

  /** MSVC gives a function several entries where it saves registers late or moves cold code. */
  private static long primaryOf(Entry entry, RvaReader reader) {
    long start = entry.start();
    long data = entry.unwindData();
    for (int links = 0; data != 0; links++) {
      Cursor in = reader.at(data & ~1L);
      // With its low bit set, the RVA is that of another entry.
      if ((data & 1) == 0) {
        if ((in.u8() >> 3 & UNW_FLAG_CHAININFO) == 0) {
          break;
        }
        int codes = in.skip(1).u8();
        in.skip(1 + 2L * (codes + (codes & 1)));
      }
      if (links == MAX_CHAIN_LENGTH) {
        throw in.damaged("unwind entries are chained more than " + MAX_CHAIN_LENGTH + " deep");
      }
      start = in.u32();
      data = in.skip(4).u32();
    }
    return start;
  }
}
