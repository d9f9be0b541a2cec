package dev.stackdecoder.dwarf.internal;

import dev.stackdecoder.internal.Bytes;
import dev.stackdecoder.internal.Cursor;
import dev.stackdecoder.spi.ByteSource;
import dev.stackdecoder.spi.SymbolSink;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;

/** The entries of {@code .eh_frame}, which say where each function starts and ends. */
public final class CallFrameSection {
  private static final int ABSOLUTE = 0x00;
  private static final int PC_RELATIVE = 0x10;

  private final ByteSource bytes;
  private final ByteOrder order;
  private final long address;
  private final int addressSize;

  /** A section that is loaded at {@code address}. */
  public CallFrameSection(ByteSource bytes, ByteOrder order, long address, int addressSize) {
    this.bytes = Bytes.resident(bytes);
    this.order = order;
    this.address = address;
    this.addressSize = addressSize;
  }

  /** Streams the range of each frame description entry. */
  public void bounds(SymbolSink sink) {
    Map<Long, Integer> encodings = new HashMap<>();
    Cursor cursor = new Cursor(bytes, order);
    while (cursor.remaining() >= 4) {
      long length = cursor.unsigned(Encoding.offsetSize(cursor));
      if (length == 0) {
        return;
      }
      long content = cursor.position();
      long next = cursor.skip(length).position();
      long back = cursor.seek(content).u32();
      if (back != 0) {
        Integer encoding = encodings.get(content - back);
        if (encoding == null) {
          encoding = pointerEncoding(cursor.copy().seek(content - back));
          encodings.put(content - back, encoding);
        }
        long start = pointer(cursor, encoding);
        sink.bounds(start, start + number(cursor, encoding));
      }
      cursor.seek(next);
    }
  }

  /** How the entries of a common information entry write their addresses. */
  private int pointerEncoding(Cursor cie) {
    cie.skip(Encoding.offsetSize(cie) + 4L);
    int version = cie.u8();
    String augmentation = cie.string();
    if (!augmentation.startsWith("z")) {
      return ABSOLUTE;
    }
    cie.skip(version >= 4 ? 2 : 0);
    cie.uleb();
    cie.sleb();
    if (version == 1) {
      cie.u8();
    } else {
      cie.uleb();
    }
    cie.uleb();
    for (int i = 1; i < augmentation.length(); i++) {
      switch (augmentation.charAt(i)) {
        case 'R' -> {
          return cie.u8();
        }
        case 'L' -> cie.u8();
        case 'P' -> number(cie, cie.u8());
        default -> {}
      }
    }
    return ABSOLUTE;
  }

  private long pointer(Cursor cursor, int encoding) {
    long base =
        switch (encoding & 0xf0) {
          case ABSOLUTE -> 0;
          case PC_RELATIVE -> address + cursor.position();
          default -> throw cursor.damaged("unknown pointer encoding " + encoding);
        };
    long value = base + number(cursor, encoding);
    return addressSize == 4 ? value & 0xffffffffL : value;
  }

  private long number(Cursor cursor, int encoding) {
    return switch (encoding & 0x0f) {
      case 0x00 -> cursor.unsigned(addressSize);
      case 0x01 -> cursor.uleb();
      case 0x02 -> cursor.u16();
      case 0x03 -> cursor.u32();
      case 0x04, 0x0c -> cursor.u64();
      case 0x09 -> cursor.sleb();
      case 0x0a -> (short) cursor.u16();
      case 0x0b -> cursor.s32();
      default -> throw cursor.damaged("unknown pointer encoding " + encoding);
    };
  }
}
