package dev.stackdecoder.windows.internal.pdb;

import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.internal.Cursor;
import dev.stackdecoder.internal.LongList;
import dev.stackdecoder.windows.internal.pe.Section;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Converts a section and offset to a linked address, and that through the OMAP table to RVAs. */
final class AddressMap {

  /** The linked address of what is not in the image's code. Adding a size leaves it negative. */
  private static final long NOWHERE = Long.MIN_VALUE / 2;

  private final List<Section> linkedSections;

  /** OMAP entries in order: the linked address in the high bits, and its RVA in the low 32. */
  private final long[] omap;

  private final String fileName;

  /**
   * Bounds the work on a damaged file. Real ranges hardly overlap, so each OMAP entry is visited a
   * few times.
   */
  private final AtomicLong stepsLeft;

  AddressMap(Dbi dbi) {
    fileName = dbi.msf.file.name();
    stepsLeft = new AtomicLong(4 * dbi.msf.file.size());
    Cursor entries = dbi.extra(Dbi.Extra.OMAP_FROM_SOURCE);
    LongList read = new LongList();
    while (entries.remaining() >= 8) {
      long from = entries.u32();
      long to = entries.u32();
      if (from <= Integer.MAX_VALUE) {
        read.add(from << 32 | to);
      }
    }
    omap = read.toArray();
    Arrays.sort(omap);
    List<Section> original = sections(dbi, Dbi.Extra.ORIGINAL_SECTIONS);
    linkedSections =
        rearranged() && !original.isEmpty() ? original : sections(dbi, Dbi.Extra.SECTIONS);
  }

  static List<Section> sections(Dbi dbi, Dbi.Extra which) {
    Cursor in = dbi.extra(which);
    return Section.readAll(in, Math.min(0xffff, in.remaining() / Section.HEADER_SIZE));
  }

  boolean rearranged() {
    return omap.length > 0;
  }

  /** Negative for data, and for code that the linker dropped, which is left in section 0. */
  long linked(long offset, int sectionNumber) {
    if (sectionNumber < 1 || sectionNumber > linkedSections.size()) {
      return NOWHERE;
    }
    Section section = linkedSections.get(sectionNumber - 1);
    return section.executable() && offset < section.size() ? section.rva() + offset : NOWHERE;
  }

  /** The pieces that a range of linked addresses became, as pairs of start and end. */
  long[] translate(long start, long end) {
    if (start < 0 || start >= end) {
      return new long[0];
    }
    if (!rearranged()) {
      return new long[] {start, end};
    }
    LongList pieces = new LongList();
    int found = Arrays.binarySearch(omap, Math.min(start, Integer.MAX_VALUE) << 32 | 0xffffffffL);

    for (int i = Math.max(0, found < 0 ? -found - 2 : found); i < omap.length; i++) {
      long from = omap[i] >> 32;
      long to = omap[i] & 0xffffffffL;
      if (from >= end) {
        break;
      }
      if (stepsLeft.decrementAndGet() < 0) {
        throw new UnreadableFileException(
            fileName, "damaged: its ranges overlap in OMAP without end");
      }
      long low = Math.max(start, from);
      long high = i + 1 < omap.length ? Math.min(end, omap[i + 1] >> 32) : end;
      if (to == 0 || low >= high) {
        continue;
      }
      int last = pieces.size() - 1;
      if (last > 0 && pieces.get(last) == to + low - from) {
        pieces.truncate(last);
      } else {
        pieces.add(to + low - from);
      }
      pieces.add(to + high - from);
    }
    return pieces.toArray();
  }
}
