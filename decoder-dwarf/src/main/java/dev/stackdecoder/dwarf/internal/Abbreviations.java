package dev.stackdecoder.dwarf.internal;

import dev.stackdecoder.internal.Cursor;
import dev.stackdecoder.internal.LongList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One table of {@code .debug_abbrev}. */
final class Abbreviations {
  private static final int MAX_DECLARATIONS = 1 << 18;

  /** Compilers number their codes from 1 without gaps. */
  private final Abbreviation[] consecutive;

  private final Map<Long, Abbreviation> others = new HashMap<>();

  Abbreviations(Cursor cursor, Encoding encoding) {
    List<Abbreviation> inOrder = new ArrayList<>();
    LongList scratch = new LongList();
    long code;
    while (cursor.hasRemaining() && (code = cursor.uleb()) != 0) {
      Abbreviation abbreviation = new Abbreviation(cursor, encoding, scratch);
      if (code == inOrder.size() + 1L) {
        inOrder.add(abbreviation);
      } else {
        others.putIfAbsent(code, abbreviation);
      }
      if (count(inOrder.size()) > MAX_DECLARATIONS) {
        throw cursor.damaged("over " + MAX_DECLARATIONS + " abbreviations in one table");
      }
    }
    consecutive = inOrder.toArray(new Abbreviation[0]);
  }

  private int count(int consecutiveCount) {
    return consecutiveCount + others.size();
  }

  /** Reads an entry's code; null for the entry that ends a list of children. */
  @Nullable Abbreviation next(Cursor entries) {
    long code = entries.uleb();
    if (code > 0 && code <= consecutive.length) {
      return consecutive[(int) code - 1];
    }
    return code == 0 ? null : other(code, entries);
  }

  private Abbreviation other(long code, Cursor entries) {
    Abbreviation found = others.get(code);
    if (found == null) {
      throw entries.damaged("unknown abbreviation code " + code);
    }
    return found;
  }
}
