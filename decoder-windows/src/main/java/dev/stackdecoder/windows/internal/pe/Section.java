package dev.stackdecoder.windows.internal.pe;

import dev.stackdecoder.internal.Cursor;
import java.util.ArrayList;
import java.util.List;

/** A section header, in a PE or in the copy that its PDB keeps. */
public record Section(String name, long rva, long size, long fileOffset, long fileSize, int flags) {
  public static final int HEADER_SIZE = 40;
  private static final int CNT_CODE = 0x20;
  private static final int MEM_EXECUTE = 0x20000000;

  public static List<Section> readAll(Cursor in, long count) {
    List<Section> sections = new ArrayList<>();
    for (int left = in.count(count, HEADER_SIZE); left > 0; left--) {
      String name = in.string(8);
      long virtualSize = in.u32();
      long rva = in.u32();
      long rawSize = in.u32();
      long offset = in.u32();
      int flags = in.skip(12).s32();
      // Old linkers leave the virtual size out. The raw size includes padding.
      long size = virtualSize == 0 ? rawSize : virtualSize;
      sections.add(
          new Section(name, rva, size, offset, offset == 0 ? 0 : Math.min(size, rawSize), flags));
    }
    return List.copyOf(sections);
  }

  /** Whether the flags of a section, or of an object file's part of one, mark code. */
  public static boolean isCode(int flags) {
    return (flags & (CNT_CODE | MEM_EXECUTE)) != 0;
  }

  public boolean executable() {
    return isCode(flags);
  }

  public long end() {
    return rva + size;
  }

  /** Its size in memory, where sections start at multiples of {@code alignment}. */
  public long mappedSize(long alignment) {
    return alignment == 0 ? size : (size + alignment - 1) / alignment * alignment;
  }
}
