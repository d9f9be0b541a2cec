package dev.stackdecoder.core.internal.match;

import dev.stackdecoder.internal.Bytes;
import dev.stackdecoder.internal.Cpu;
import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.spi.ByteSource;
import dev.stackdecoder.spi.Image;
import dev.stackdecoder.spi.Segment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Compares the instructions that a report dumps with those of the file. */
public final class CodeBytes {
  private static final int MIN_BYTES = 16;
  private static final int X86_BREAKPOINT = 0xcc;
  private static final int MAX_BREAKPOINTS = 2;

  private CodeBytes() {}

  static Finding check(ByteSource file, Image image, Evidence.@Nullable Code code, long bias) {
    if (code == null || !image.contents().contains(Image.Content.CODE)) {
      return Finding.NOTHING;
    }
    byte[] dumped = code.bytes();
    long address = code.address() + bias;
    int[] own =
        code.data()
            ? data(file, image, address, dumped.length)
            : image.code(address, dumped.length);
    Cpu cpu = Cpu.of(image);
    int breakpointsLeft = cpu == Cpu.X86 || cpu == Cpu.X86_64 ? MAX_BREAKPOINTS : 0;
    int equal = 0;
    for (int i = 0; i < dumped.length; i++) {
      int value = dumped[i] & 0xff;
      if (own[i] == value) {
        // Padding is the same in every build.
        equal += i > 0 && dumped[i] == dumped[i - 1] ? 0 : 1;
      } else if (own[i] >= 0 && (value != X86_BREAKPOINT || --breakpointsLeft < 0)) {
        return Finding.contradicts(
            "has other "
                + (code.data() ? "data" : "instructions")
                + " at "
                + FrameText.hex(code.address() + i)
                + " than the report");
      }
    }
    return equal >= MIN_BYTES ? Finding.agrees(ModuleCheck.STRONG) : Finding.NOTHING;
  }

  /** The bytes that a file supplies at a virtual address; null unless one segment has them all. */
  public static byte @Nullable [] inFile(ByteSource file, Image image, long address, int length) {
    for (Segment segment : image.segments()) {
      long start = address - segment.address();
      if (segment.contains(address)
          && start + length <= segment.fileSize()
          && Bytes.fits(file, segment.fileOffset() + start, length)) {
        return Bytes.read(file, segment.fileOffset() + start, length);
      }
    }
    return null;
  }

  /** As {@link Image#code} gives instructions: each byte unsigned, or -1 if the file lacks it. */
  private static int[] data(ByteSource file, Image image, long address, int length) {
    byte[] bytes = inFile(file, image, address, length);
    int[] values = new int[length];
    Arrays.setAll(values, i -> bytes == null ? -1 : bytes[i] & 0xff);
    return values;
  }
}
