package dev.stackdecoder.windows.internal.pe;

import dev.stackdecoder.internal.Bytes;
import dev.stackdecoder.internal.Cursor;
import java.util.Arrays;

/** What a process has at an RVA: the file's bytes, less those that the loader rewrites. */
final class LoadedBytes {
  private static final int PAGE = 0x1000;
  private static final int ABSOLUTE = 0;
  private static final int HIGH = 1;
  private static final int LOW = 2;
  private static final int HIGHLOW = 3;
  private static final int HIGHADJ = 4;

  private LoadedBytes() {}

  static int[] read(PeFile pe, long rva, int length) {
    int[] code = new int[length];
    Arrays.fill(code, -1);
    if (rva <= -length || rva >= pe.imageSize) {
      return code;
    }
    for (Section section : pe.sections) {
      long start = Math.max(rva, section.rva());
      long end = Math.min(rva + length, section.rva() + section.fileSize());
      if (start < end) {
        int at = (int) (start - rva);
        for (byte value : Bytes.read(pe.bytesOf(section), start - section.rva(), end - start)) {
          code[at++] = value & 0xff;
        }
      }
    }
    forget(
        code,
        pe.rvaOf(PeFile.Directory.IMPORT_ADDRESSES) - rva,
        pe.sizeOf(PeFile.Directory.IMPORT_ADDRESSES));
    Cursor blocks = pe.table(PeFile.Directory.BASE_RELOCATIONS);
    while (blocks != null && blocks.remaining() >= 8) {
      long page = blocks.u32() - rva;
      long size = blocks.u32();
      if (size == 0) {
        break;
      } else if (page < length && page + PAGE + 8 > 0) {
        forgetRelocated(code, page, blocks.take(size - 8));
      } else {
        blocks.skip(size - 8);
      }
    }
    return code;
  }

  private static void forgetRelocated(int[] code, long page, Cursor block) {
    while (block.remaining() >= 2) {
      int entry = block.u16();
      int width =
          switch (entry >> 12) {
            case ABSOLUTE -> 0;
            case HIGH, LOW -> 2;
            case HIGHLOW -> 4;
            case HIGHADJ -> {
              block.skip(2);
              yield 2;
            }
            // A 64-bit address, or ARM's pair of instructions that load an address.
            default -> 8;
          };
      forget(code, page + (entry & (PAGE - 1)), width);
    }
  }

  private static void forget(int[] code, long start, long size) {
    for (long i = Math.max(0, start); i < Math.min(code.length, start + size); i++) {
      code[(int) i] = -1;
    }
  }
}
