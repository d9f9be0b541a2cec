package dev.stackdecoder.dwarf.internal;

import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.internal.AddressRanges;
import dev.stackdecoder.internal.Bytes;
import dev.stackdecoder.spi.ByteSource;
import dev.stackdecoder.spi.DebugInfo;
import dev.stackdecoder.spi.UnitSink;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads all units of a file whose code is 0x100 to 0x1000, and records what they stream. */
final class Pass implements UnitSink {
  final List<long[]> unitRanges = new ArrayList<>();
  final List<String> ranges = new ArrayList<>();
  final List<String> lines = new ArrayList<>();
  final List<String> errors = new ArrayList<>();
  private final List<String> scopes = new ArrayList<>();

  /** With {@code wanted}, the pass is restricted to those addresses. */
  Pass(Map<String, Data> sections, long... wanted) {
    Map<String, ByteSource> sources = new HashMap<>();
    sections.forEach((name, data) -> sources.put("debug_" + name, Bytes.of(name, data.bytes())));
    DwarfFile file = new DwarfFile("sample", ByteOrder.LITTLE_ENDIAN, sources);
    try (DebugInfo info = Dwarf.open(file, AddressRanges.of(0x100, 0x1000), DwarfCompanions.NONE)) {
      if (wanted.length > 0) {
        info.restrictTo(wanted);
      }
      for (DebugInfo.Unit unit = info.next(); unit != null; unit = info.next()) {
        try {
          unitRanges.add(unit.ranges());
          unit.read(this);
        } catch (UnreadableFileException e) {
          errors.add(e.getMessage());
        }
      }
    }
  }

  @Override
  public int function(String name, NameKind kind) {
    scopes.add(name);
    return scopes.size() - 1;
  }

  @Override
  public int inlinedCall(int caller, String name, NameKind kind, String callFile, int callLine) {
    return function(name + " from " + callFile, kind);
  }

  @Override
  public void range(int scope, long start, long end) {
    ranges.add(Long.toHexString(start) + "-" + Long.toHexString(end) + " " + scopes.get(scope));
  }

  @Override
  public void line(long start, long end, String file, int line) {
    lines.add(Long.toHexString(start) + "-" + Long.toHexString(end) + " " + file + ":" + line);
  }
}
