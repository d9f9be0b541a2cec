package dev.stackdecoder.service.internal.symbols;

import dev.stackdecoder.Identity;
import dev.stackdecoder.internal.Cpu;
import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.internal.Os;
import dev.stackdecoder.service.internal.store.ColumnText;
import dev.stackdecoder.spi.Image;
import dev.stackdecoder.spi.Segment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The keys that a symbol file is found by, and that a report waits for. They are stored. */
public final class LookupKeys {
  /** Marks a file that others share debug information from, as dwz makes them. */
  static final String SUPPLEMENT = "supplement";

  /** What a report waits for when several builds fit it. No file has this key. */
  public static final String DELETION = "deletion";

  /** More than the two pages of 64 KiB by which a mapping can exceed its segment. */
  private static final long SIZE_STEP = 128 << 10;

  private static final int GUID_DIGITS = 32;

  private LookupKeys() {}

  public static String name(String fileName) {
    return key("name", fileName);
  }

  public static String identity(Identity identity) {
    return key(identity.kind(), identity.hex());
  }

  /** Whether a key that a report waits for names one build, as opposed to a kind of file. */
  public static boolean isIdentity(String key) {
    return !key.matches("(name|size|format|package):.*");
  }

  static String debugId(String id) {
    return key("debug-id", id);
  }

  static String crc(int crc) {
    return key("crc", Integer.toHexString(crc));
  }

  /** Of a file that needs a supplement of this name. */
  static String needs(String fileName) {
    return key("needs", fileName);
  }

  static String packageOf(String className) {
    return key("package", className.substring(0, Math.max(0, className.lastIndexOf('.'))));
  }

  /**
   * The binaries that a module of unknown name may be.
   *
   * @param mappedSize of its largest executable mapping, or on Windows of all of it; 0 if unknown
   */
  static List<String> layout(Os os, long mappedSize) {
    List<String> formats =
        switch (os) {
          case UNKNOWN -> List.of("elf", "pe", "macho");
          case WINDOWS -> List.of("pe");
          case MACOS -> List.of("macho");
          default -> List.of("elf");
        };
    List<String> keys = new ArrayList<>();
    for (String format : formats) {
      if (mappedSize > 0 && !format.equals("macho")) {
        keys.add(size(format, mappedSize));
        keys.add(size(format, Math.max(0, mappedSize - SIZE_STEP)));
      } else {
        keys.add(key("format", format));
      }
    }
    return keys;
  }

  static List<String> of(Image image) {
    List<String> keys = new ArrayList<>();
    Identity identity = image.identity();
    if (identity != null) {
      keys.add(identity(identity));
      keys.add(debugId(debugIdOf(identity, Cpu.of(image))));
    }
    if (image.contents().contains(Image.Content.CODE)) {
      keys.add(key("format", image.format()));
      keys.add(size(image.format(), mappedSize(image)));
    }
    String supplement = image.details().get("supplementaryFile");
    if (supplement != null) {
      keys.add(needs(FrameText.fileName(supplement)));
    }
    if (image.format().equals("elf") && image.segments().isEmpty()) {
      keys.add(SUPPLEMENT);
    }
    return keys;
  }

  private static long mappedSize(Image image) {
    long size = image.mappedSize();
    for (Segment segment : image.segments()) {
      if (segment.executable()) {
        size = Math.max(size, segment.size());
      }
    }
    return size;
  }

  /** Breakpad's form: a GUID and an age. A build id is cut to fit, and read as a GUID in memory. */
  private static String debugIdOf(Identity identity, Cpu cpu) {
    if (identity.kind().equals("pdb")) {
      return identity.hex();
    }
    String digits = (identity.hex() + "0".repeat(GUID_DIGITS)).substring(0, GUID_DIGITS);
    if (!identity.kind().equals("build-id") || cpu.byteOrder() == ByteOrder.BIG_ENDIAN) {
      return digits + "0";
    }
    return digits.replaceFirst("(..)(..)(..)(..)(..)(..)(..)(..)", "$4$3$2$1$6$5$8$7") + "0";
  }

  private static String size(String format, long bytes) {
    return key("size", format + ":" + bytes / SIZE_STEP);
  }

  private static String key(String kind, String value) {
    return ColumnText.of(kind + ":" + value.toLowerCase(Locale.ROOT));
  }
}
