package dev.stackdecoder.dwarf.internal;

import dev.stackdecoder.internal.AddressRanges;
import dev.stackdecoder.internal.Cursor;
import dev.stackdecoder.internal.IntList;
import dev.stackdecoder.internal.LongList;
import dev.stackdecoder.internal.Order;
import dev.stackdecoder.spi.UnitSink;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Walks a unit's entries once, and streams the functions and inlined calls that have live code. */
final class FunctionWalk {
  /** The scope number outside every function. */
  private static final int TOP_LEVEL = -1;

  /** The scope number inside a function that is abstract, or that the linker discarded. */
  private static final int NO_CODE = -2;

  private final InfoUnit unit;
  private final AddressRanges code;
  private final long @Nullable [] wanted;
  private final @Nullable LineHeader files;
  private final UnitSink sink;
  private final FunctionNames names;
  private final Entry entry;
  private final Cursor cursor;
  private final LongList ranges = new LongList();
  private final IntList outerScopes = new IntList();
  private final boolean typesHoldNoCode;
  private final boolean wantsDeclarations;
  private final boolean wantsCalls;
  private int scope = TOP_LEVEL;

  /** With {@code wanted}, only the functions that hold those sorted addresses are streamed. */
  FunctionWalk(
      InfoUnit unit,
      AddressRanges code,
      long @Nullable [] wanted,
      @Nullable LineHeader files,
      UnitSink sink) {
    this.unit = unit;
    this.code = code;
    this.wanted = wanted;
    this.files = files;
    this.sink = sink;
    this.wantsDeclarations = sink.wantsDeclarations();
    this.wantsCalls = sink.wantsCalls();
    this.names = new FunctionNames(unit);
    this.entry = new Entry(unit);
    this.cursor = unit.cursor(unit.firstChild);
    // GCC defines methods outside their class, unless the class is local to a function.
    // Classes are most of a C++ unit, so jumping over them saves most of the walk.
    this.typesHoldNoCode =
        Objects.requireNonNullElse(unit.root.string(Attribute.PRODUCER), "").startsWith("GNU C");
  }

  void run() {
    while (cursor.position() < unit.end && step()) {}
  }

  /** Takes one entry; false after the root's last child. */
  private boolean step() {
    long offset = cursor.position();
    Abbreviation abbreviation = unit.abbreviations.next(cursor);
    if (abbreviation == null) {
      int depth = outerScopes.size() - 1;
      if (depth < 0) {
        return false;
      }
      scope = outerScopes.get(depth);
      outerScopes.truncate(depth);
      return true;
    }
    int inner = scope;
    int tag = abbreviation.tag;
    if (tag == Tag.SUBPROGRAM || tag == Tag.INLINED_SUBROUTINE) {
      inner = functionOrCall(abbreviation, offset);
    } else if (wantsCalls && scope >= 0 && (tag == Tag.CALL_SITE || tag == Tag.GNU_CALL_SITE)) {
      callSite(abbreviation, offset);
    } else if (scope == TOP_LEVEL
        && typesHoldNoCode
        && abbreviation.hasChildren
        && Tag.isAggregate(tag)) {
      entry.read(abbreviation, cursor);
      if (entry.skipToSibling(cursor)) {
        return true;
      }
    } else {
      entry.skip(abbreviation, cursor);
    }
    if (abbreviation.hasChildren) {
      outerScopes.add(scope);
      scope = inner;
    }
    return true;
  }

  private int functionOrCall(Abbreviation abbreviation, long offset) {
    boolean isCall = abbreviation.tag == Tag.INLINED_SUBROUTINE;
    if (isCall
        ? scope < 0
        : !abbreviation.has(Attribute.LOW_PC) && !abbreviation.has(Attribute.RANGES)) {
      entry.skip(abbreviation, cursor);
      return NO_CODE;
    }
    entry.read(abbreviation, cursor);
    RangeLists.read(entry, ranges);
    // A call without ranges of its own is still the caller of the calls inside it.
    if (!keepLiveRanges() && !(isCall && abbreviation.hasChildren)) {
      return NO_CODE;
    }
    if (!isCall && wanted != null && !Order.anyWithin(wanted, ranges.toArray())) {
      return NO_CODE;
    }
    FunctionNames.Name name = names.of(entry, offset);
    int added =
        isCall
            ? sink.inlinedCall(
                scope, name.text(), name.kind(), callFile(), (int) entry.value(Attribute.CALL_LINE))
            : sink.function(name.text(), name.kind());
    for (int i = 0; i < ranges.size(); i += 2) {
      sink.range(added, ranges.get(i), ranges.get(i + 1));
    }
    if (wantsDeclarations) {
      declare(added);
    }
    return added;
  }

  private void declare(int added) {
    Entry line = FunctionNames.having(Attribute.DECL_LINE, entry);
    Entry file = FunctionNames.having(Attribute.DECL_FILE, entry);
    if (line != null) {
      // Another unit numbers its files in its own way.
      String path =
          files != null && file != null && file.unit == unit
              ? files.path(file.value(Attribute.DECL_FILE))
              : null;
      sink.declaredAt(added, path, (int) line.value(Attribute.DECL_LINE));
    }
  }

  private void callSite(Abbreviation abbreviation, long offset) {
    entry.read(abbreviation, cursor);
    String callee = entry.has(Attribute.LOW_PC) ? names.of(entry, offset).text() : null;
    if (callee != null) {
      sink.call(entry.address(Attribute.LOW_PC), callee);
    }
  }

  /**
   * Code that --gc-sections dropped stays described, at addresses from 0 that overlap live code.
   */
  private boolean keepLiveRanges() {
    int kept = 0;
    for (int i = 0; i < ranges.size(); i += 2) {
      if (code.encloses(ranges.get(i), ranges.get(i + 1))) {
        ranges.set(kept++, ranges.get(i));
        ranges.set(kept++, ranges.get(i + 1));
      }
    }
    ranges.truncate(kept);
    return kept > 0;
  }

  private @Nullable String callFile() {
    return files != null && entry.has(Attribute.CALL_FILE)
        ? files.path(entry.value(Attribute.CALL_FILE))
        : null;
  }
}
