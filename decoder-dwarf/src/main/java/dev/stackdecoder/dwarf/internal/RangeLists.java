package dev.stackdecoder.dwarf.internal;

import dev.stackdecoder.internal.Cursor;
import dev.stackdecoder.internal.LongList;

/** Reads which addresses an entry covers: its low and high pc, or its list of ranges. */
final class RangeLists {
  private static final int END_OF_LIST = 0;
  private static final int BASE_ADDRESSX = 1;
  private static final int STARTX_ENDX = 2;
  private static final int STARTX_LENGTH = 3;
  private static final int OFFSET_PAIR = 4;
  private static final int BASE_ADDRESS = 5;
  private static final int START_END = 6;
  private static final int START_LENGTH = 7;

  private RangeLists() {}

  static boolean hasCode(Entry entry) {
    return entry.has(Attribute.RANGES)
        || (entry.has(Attribute.LOW_PC) && entry.has(Attribute.HIGH_PC));
  }

  /** Replaces the content of {@code pairs} with the entry's starts and ends. */
  static void read(Entry entry, LongList pairs) {
    pairs.truncate(0);
    if (entry.has(Attribute.RANGES)) {
      boolean old = entry.unit.encoding.version() < 5;
      Cursor list = old ? ranges(entry) : rnglist(entry);
      long start = list.position();
      try {
        if (old) {
          readRanges(entry.unit, list, pairs);
        } else {
          readRnglist(entry.unit, list, pairs);
        }
      } finally {
        entry.unit.section.file.budget.spend(list.position() - start, WorkBudget.RANGE_LIST_BYTE);
      }
    } else if (hasCode(entry)) {
      long low = entry.address(Attribute.LOW_PC);
      boolean absolute = Form.isAddress(entry.form(Attribute.HIGH_PC));
      add(
          pairs,
          low,
          absolute ? entry.address(Attribute.HIGH_PC) : low + entry.value(Attribute.HIGH_PC));
    }
  }

  private static Cursor ranges(Entry entry) {
    InfoUnit unit = entry.unit;
    InfoUnit skeleton = unit.skeleton;
    long offset = entry.value(Attribute.RANGES);
    return skeleton == null
        ? unit.section.file.cursor("debug_ranges", offset)
        : skeleton.section.file.cursor(
            "debug_ranges", skeleton.root.value(Attribute.GNU_RANGES_BASE) + offset);
  }

  private static void readRanges(InfoUnit unit, Cursor list, LongList pairs) {
    int size = unit.encoding.addressSize();
    long largest = largestAddress(size);
    long base = unit.baseAddress();
    while (true) {
      long start = list.unsigned(size);
      long end = list.unsigned(size);
      if (start == 0 && end == 0) {
        return;
      } else if (start == largest) {
        base = end;
      } else if (!isTombstone(base, size)) {
        add(pairs, base + start, base + end);
      }
    }
  }

  private static Cursor rnglist(Entry entry) {
    InfoUnit unit = entry.unit;
    long value = entry.value(Attribute.RANGES);
    if (entry.form(Attribute.RANGES) != Form.RNGLISTX) {
      return unit.section.file.cursor("debug_rnglists", value);
    }
    int size = unit.encoding.offsetSize();
    long afterHeader = size == 4 ? 12 : 20;
    long base = unit.root.valueOr(Attribute.RNGLISTS_BASE, afterHeader);
    Cursor cursor = unit.section.file.cursor("debug_rnglists", base + value * size);
    return cursor.seek(base + cursor.unsigned(size));
  }

  private static void readRnglist(InfoUnit unit, Cursor list, LongList pairs) {
    int size = unit.encoding.addressSize();
    long base = unit.baseAddress();
    for (int kind = list.u8(); kind != END_OF_LIST; kind = list.u8()) {
      switch (kind) {
        case BASE_ADDRESSX -> base = unit.indexedAddress(list.uleb());
        case BASE_ADDRESS -> base = list.unsigned(size);
        case STARTX_ENDX ->
            add(pairs, unit.indexedAddress(list.uleb()), unit.indexedAddress(list.uleb()));
        case START_END -> add(pairs, list.unsigned(size), list.unsigned(size));
        case STARTX_LENGTH, START_LENGTH -> {
          long start =
              kind == START_LENGTH ? list.unsigned(size) : unit.indexedAddress(list.uleb());
          add(pairs, start, start + list.uleb());
        }
        case OFFSET_PAIR -> {
          long start = list.uleb();
          long end = list.uleb();
          if (!isTombstone(base, size)) {
            add(pairs, base + start, base + end);
          }
        }
        default -> throw list.damaged("unknown kind of range " + kind);
      }
    }
  }

  /** Linkers put -1 or -2 where discarded code was; an offset from there wraps into live code. */
  private static boolean isTombstone(long address, int size) {
    return (address | 1) == largestAddress(size);
  }

  private static long largestAddress(int size) {
    return -1L >>> (64 - 8 * size);
  }

  private static void add(LongList pairs, long start, long end) {
    pairs.add(start);
    pairs.add(end);
  }
}
