package dev.stackdecoder.windows.internal.pdb;

import dev.stackdecoder.internal.Cursor;
import dev.stackdecoder.windows.internal.pe.Section;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which module each part of the executable sections came from. */
final class Contributions {
  record Contribution(long start, long end, int module, boolean code) {}

  private static final int VERSION_2 = 0xeffe0000 + 20140516;
  private static final Comparator<Contribution> BY_START =
      Comparator.comparingLong(Contribution::start);

  final List<Contribution> all = new ArrayList<>();

  Contributions(Dbi dbi, AddressMap map) {
    Cursor in = Cursor.littleEndian(dbi.contributions);
    int entrySize = in.hasRemaining() && in.s32() == VERSION_2 ? 32 : 28;
    while (in.remaining() >= entrySize) {
      int section = in.u16();
      long start = map.linked(in.skip(2).u32(), section);
      int size = in.s32();
      boolean code = Section.isCode(in.s32());
      int module = in.u16();
      in.skip(entrySize - 18);
      if (start >= 0 && size > 0) {
        all.add(new Contribution(start, start + size, module, code));
      }
    }
    all.sort(BY_START);
  }

  @Nullable Contribution at(long address) {
    int found = Collections.binarySearch(all, new Contribution(address, 0, 0, false), BY_START);
    int index = found < 0 ? -found - 2 : found;
    return index >= 0 && address < all.get(index).end() ? all.get(index) : null;
  }
}
