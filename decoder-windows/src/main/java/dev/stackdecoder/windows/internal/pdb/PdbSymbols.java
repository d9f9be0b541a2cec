package dev.stackdecoder.windows.internal.pdb;

import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.internal.Cursor;
import dev.stackdecoder.internal.LongList;
import dev.stackdecoder.internal.NameBudget;
import dev.stackdecoder.spi.SymbolSink;
import dev.stackdecoder.spi.SymbolSink.Binding;
import dev.stackdecoder.windows.internal.pdb.Contributions.Contribution;
import dev.stackdecoder.windows.internal.pdb.SymbolRecords.Detached;
import dev.stackdecoder.windows.internal.pdb.SymbolRecords.Named;
import dev.stackdecoder.windows.internal.pe.Machine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Streams a PDB's public symbols, its thunks, and the bounds of its procedures. */
final class PdbSymbols {
  private static final String SOURCE = "pdb";
  private static final int S_PUB32 = 0x110e;
  private static final int PUBLICS_HEADER = 28;
  private static final int FRAME_IS_FUNCTION_START = 4;

  private final Dbi dbi;
  private final SymbolSink sink;
  private final AddressMap map;
  private final LongList starts = new LongList();
  private final List<Detached> detached = new ArrayList<>();
  private final Set<Long> owners = new HashSet<>();
  private final Map<Long, String> ownerNames = new HashMap<>();

  PdbSymbols(Dbi dbi, SymbolSink sink) {
    this.dbi = dbi;
    this.sink = sink;
    this.map = new AddressMap(dbi);
  }

  void stream() {
    List<ModuleStream> modules = dbi.modules();
    eachRecord(modules, this::code);
    if (!owners.isEmpty()) {
      eachRecord(modules, this::ownerName);
    }
    frames();
    publics();
    for (Detached code : detached) {
      String name = ownerNames.get(code.owner());
      if (name != null) {
        symbol(name, code.start(), code.end(), Binding.LOCAL);
      }
    }
  }

  private interface Visitor {
    void visit(ModuleStream module, SymbolRecords record);
  }

  private static void eachRecord(List<ModuleStream> modules, Visitor visitor) {
    for (ModuleStream module : modules) {
      try {
        for (SymbolRecords records = module.symbols(); records.next(); ) {
          visitor.visit(module, records);
        }
      } catch (UnreadableFileException e) {
        // ModuleReader reads a module with lines again, and reports its damage.
        if (!module.hasLines()) {
          throw e;
        }
      }
    }
  }

  private void code(ModuleStream module, SymbolRecords record) {
    switch (record.kind()) {
      case PROCEDURE -> function(record.procedure(map), !module.hasLines());
      case THUNK -> function(record.thunk(map), true);
      case TRAMPOLINE -> detached(record.trampoline(map), true);
      // Microsoft's public PDBs keep these records, and drop the procedures that own them.
      case SEPARATED_CODE -> detached(record.separatedCode(map), !module.hasLines());
      default -> {}
    }
  }

  private void function(Named function, boolean named) {
    bounds(function.start(), function.end());
    if (named) {
      symbol(function.name(), function.start(), function.end(), Binding.LOCAL);
    }
  }

  private void detached(Detached code, boolean named) {
    bounds(code.start(), code.end());
    if (named && code.owner() >= 0) {
      detached.add(code);
      owners.add(code.owner());
    }
  }

  private void ownerName(ModuleStream module, SymbolRecords record) {
    if (record.kind() == SymbolRecords.Kind.PROCEDURE) {
      Named procedure = record.procedure(map);
      if (owners.contains(procedure.start())) {
        ownerNames.putIfAbsent(procedure.start(), procedure.name());
      }
    }
  }

  /**
   * Streams function bounds from the frame data for x86, which has no {@code .pdata}. Stripped PDBs
   * keep it.
   */
  private void frames() {
    Cursor fpo = dbi.extra(Dbi.Extra.FPO);
    // In a rearranged image these describe blocks, not functions.
    while (!map.rearranged() && fpo.remaining() >= 16) {
      long start = fpo.u32();
      bounds(start, start + fpo.u32());
      fpo.skip(8);
    }
    Cursor frames = dbi.extra(Dbi.Extra.FRAME_DATA);
    frames.skip(frames.remaining() % 32);
    while (!map.rearranged() && frames.hasRemaining()) {
      long start = frames.u32();
      long size = frames.u32();
      if ((frames.skip(20).s32() & FRAME_IS_FUNCTION_START) != 0) {
        bounds(start, start + size);
      }
    }
  }

  private void publics() {
    Contributions contributions = new Contributions(dbi, map);
    Cursor records = dbi.msf.cursor(dbi.symbolRecordsStream, "symbol records");
    long[] offsets = publicOffsets();
    if (map.rearranged()) {
      for (long offset : offsets) {
        starts.add(publicAddress(records, offset));
      }
    }
    NameBudget budget = new NameBudget(dbi.msf.file);
    long[] known = starts.toArray();
    Arrays.sort(known);
    for (long offset : offsets) {
      long start = publicAddress(records, offset);
      Contribution contribution = contributions.at(start);
      // Constants and import slots can be merged into a code section.
      if (start < 0 || (contribution != null && !contribution.code())) {
        continue;
      }
      String name = Machine.plainName(dbi.machine, budget.string(records));
      long limit = contribution == null ? start + 1 : contribution.end();
      if (map.rearranged()) {
        symbol(name, start, Math.min(limit, firstAbove(known, start)), Binding.GLOBAL);
      } else {
        sink.label(name, start, limit, Binding.GLOBAL, SOURCE);
      }
      if (owners.contains(start)) {
        ownerNames.putIfAbsent(start, name);
      }
    }
  }

  /**
   * The offsets of public symbols, from the address map: their stream also has stale records after
   * an incremental link.
   */
  private long[] publicOffsets() {
    Cursor in = dbi.msf.cursor(dbi.publicsStream, "public symbols");
    if (!in.hasRemaining()) {
      return new long[0];
    }
    long hashSize = in.u32();
    long count = in.u32() / 4;
    long[] offsets = new long[in.seek(PUBLICS_HEADER + hashSize).count(count, 4)];
    for (int i = 0; i < offsets.length; i++) {
      offsets[i] = in.u32();
    }
    Arrays.sort(offsets);
    return offsets;
  }

  /** Leaves the cursor at the name. */
  private long publicAddress(Cursor records, long offset) {
    return records.seek(offset + 2).u16() == S_PUB32
        ? map.linked(records.skip(4).u32(), records.u16())
        : -1;
  }

  private static long firstAbove(long[] sorted, long value) {
    int found = Arrays.binarySearch(sorted, value + 1);
    int index = found < 0 ? -found - 1 : found;
    return index < sorted.length ? sorted[index] : Long.MAX_VALUE;
  }

  private void bounds(long start, long end) {
    if (map.rearranged()) {
      starts.add(start);
    }
    long[] pieces = map.translate(start, end);
    for (int i = 0; i < pieces.length; i += 2) {
      sink.bounds(pieces[i], pieces[i + 1]);
    }
  }

  private void symbol(String name, long start, long end, Binding binding) {
    long[] pieces = map.translate(start, end);
    for (int i = 0; i < pieces.length; i += 2) {
      sink.symbol(name, pieces[i], pieces[i + 1], binding, SOURCE);
    }
  }
}
