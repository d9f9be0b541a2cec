package dev.stackdecoder.cli;

import dev.stackdecoder.internal.LongList;
import java.util.BitSet;
import java.util.List;

/** Words that should be hex addresses. */
final class AddressBatch {
  static final String NO_ADDRESS = "not a hex address of at most 64 bits";

  private final LongList addresses = new LongList();
  private final BitSet bad = new BitSet();

  AddressBatch(List<String> words) {
    for (int i = 0; i < words.size(); i++) {
      // WinDbg puts a backtick between the halves of an address.
      String word = words.get(i).strip().replace("`", "");
      int digits =
          word.startsWith("0x") || word.startsWith("0X") ? 2 : word.startsWith("+0x") ? 3 : 0;
      try {
        addresses.add(Long.parseUnsignedLong(word, digits, word.length(), 16));
      } catch (NumberFormatException e) {
        bad.set(i);
      }
    }
  }

  /** The addresses of the words that are addresses, in order. */
  long[] addresses() {
    return addresses.toArray();
  }

  boolean isBad(int word) {
    return bad.get(word);
  }
}
