package dev.stackdecoder.dwarf.internal;

import dev.stackdecoder.internal.AddressRanges;
import dev.stackdecoder.internal.Cursor;
import dev.stackdecoder.internal.LongList;
import dev.stackdecoder.spi.DebugInfo;
import dev.stackdecoder.spi.UnitSink;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One pass over a file's DWARF. A unit's addresses come from its root entry. */
public final class Dwarf implements DebugInfo {
  private final InfoSection section;
  private final AddressRanges code;
  private final DwarfCompanions companions;
  private final SplitUnits splitUnits;
  private final boolean folded;
  private long @Nullable [] wanted;
  private Set<Long> unwantedUnits = Set.of();
  private long nextOffset;

  private Dwarf(DwarfFile file, AddressRanges code, DwarfCompanions companions, boolean folded) {
    this.folded = folded;
    this.section = new InfoSection(file, companions);
    this.code = code;
    this.companions = companions;
    this.splitUnits = new SplitUnits(companions);
  }

  /** Starts a pass that keeps only what lies in {@code code}, the executable sections. */
  public static DebugInfo open(DwarfFile file, AddressRanges code, DwarfCompanions companions) {
    return new Dwarf(file, code, companions, false);
  }

  /** The same, for the output of a linker that {@link #describesFoldedFunctions}. */
  public static DebugInfo openFolded(
      DwarfFile file, AddressRanges code, DwarfCompanions companions) {
    return new Dwarf(file, code, companions, true);
  }

  @Override
  public boolean describesFoldedFunctions() {
    return folded;
  }

  @Override
  public String source() {
    return "dwarf";
  }

  @Override
  public long size() {
    return section.size();
  }

  @Override
  public void restrictTo(long[] addresses) {
    wanted = addresses;
    unwantedUnits = AddressRangeTables.unitsWithout(section.file, addresses);
  }

  @Override
  public DebugInfo.@Nullable Unit next() {
    // Some linkers leave zero bytes between units and after the last.
    while (section.size() - nextOffset >= 4) {
      InfoSection.Extent extent = section.extentAt(nextOffset);
      nextOffset = extent.end();
      if (unwantedUnits.contains(extent.offset())) {
        return new UnwantedUnit(extent.end() - extent.offset());
      } else if (extent.content() < extent.end()) {
        return new FetchedUnit(extent, section.fetch(extent));
      }
    }
    return null;
  }

  @Override
  public void close() {
    companions.close();
  }

  private record UnwantedUnit(long size) implements DebugInfo.Unit {
    @Override
    public long[] ranges() {
      return new long[0];
    }

    @Override
    public void read(UnitSink sink) {}
  }

  /** A unit whose bytes were read. It is parsed later, so that another thread can read the next. */
  private final class FetchedUnit implements DebugInfo.Unit {
    private final InfoSection.Extent extent;
    private final Cursor data;
    private @Nullable InfoUnit parsed;

    FetchedUnit(InfoSection.Extent extent, Cursor data) {
      this.extent = extent;
      this.data = data;
    }

    private InfoUnit unit() {
      if (parsed == null) {
        parsed = new InfoUnit(section, extent, data.copy(), null);
      }
      return parsed;
    }

    @Override
    public long size() {
      return extent.end() - extent.offset();
    }

    @Override
    public long @Nullable [] ranges() {
      if (!unit().isCompilation()) {
        return new long[0];
      }
      if (!RangeLists.hasCode(unit().root)) {
        return null;
      }
      LongList all = new LongList();
      RangeLists.read(unit().root, all);
      LongList live = new LongList();
      for (int i = 0; i < all.size(); i += 2) {
        if (code.contains(all.get(i))) {
          live.add(all.get(i));
          live.add(all.get(i + 1));
        }
      }
      return live.toArray();
    }

    @Override
    public void read(UnitSink sink) {
      InfoUnit unit = unit();
      LineHeader lines = unit.root.has(Attribute.STMT_LIST) ? new LineHeader(unit) : null;
      if (lines != null) {
        new LineProgram(lines, code, sink).run();
      }
      String dwoName = unit.root.string(Attribute.DWO_NAME);
      InfoUnit split = dwoName == null ? null : splitUnits.find(unit, dwoName);
      new FunctionWalk(split != null ? split : unit, code, wanted, lines, sink).run();
    }
  }
}
