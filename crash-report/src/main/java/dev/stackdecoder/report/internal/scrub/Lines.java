package dev.stackdecoder.report.internal.scrub;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A text as lines to rewrite. Each keeps its own line break. Most concern no rule, so a line is
 * copied out of the text only when it is asked for.
 */
final class Lines {
  private static final int USUAL_COUNT = 1024;

  /** A shorter line is copied anew for each rule, since its string would far outweigh it. */
  private static final int SHORTEST_KEPT = 16;

  private final String text;
  private final long[] cues;
  private final @Nullable String[] contents;
  private final BitSet changed = new BitSet();
  private final BitSet dropped = new BitSet();

  /** Two offsets for each line: where its break starts, and where the next line starts. */
  private int[] ends = new int[2 * USUAL_COUNT];

  private int count;

  Lines(String text) {
    this.text = text;
    int lineFeed = -1;
    int carriageReturn = -1;
    for (int at = 0; at < text.length(); ) {
      lineFeed = lineFeed < at ? next('\n', at) : lineFeed;
      carriageReturn = carriageReturn < at ? next('\r', at) : carriageReturn;
      int end = Math.min(lineFeed, carriageReturn);
      // Blank lines count as part of the break, so a text of nothing else needs no memory.
      at = end;
      while (at < text.length() && (text.charAt(at) == '\n' || text.charAt(at) == '\r')) {
        at++;
      }
      add(end, at);
    }
    contents = new String[count];
    cues = new long[count];
    Arrays.setAll(cues, i -> Cue.scan(text, start(i), end(i)));
  }

  private int next(char wanted, int from) {
    int at = text.indexOf(wanted, from);
    return at < 0 ? text.length() : at;
  }

  private void add(int end, int endOfBreak) {
    if (2 * count == ends.length) {
      ends = Arrays.copyOf(ends, 2 * ends.length);
    }
    ends[2 * count] = end;
    ends[2 * count + 1] = endOfBreak;
    count++;
  }

  private int start(int index) {
    return index == 0 ? 0 : ends[2 * index - 1];
  }

  private int end(int index) {
    return ends[2 * index];
  }

  int count() {
    return count;
  }

  String get(int index) {
    String content = contents[index];
    if (content == null) {
      content = text.substring(start(index), end(index));
      contents[index] = content.length() < SHORTEST_KEPT ? null : content;
    }
    return content;
  }

  void set(int index, String content) {
    if (!get(index).equals(content)) {
      contents[index] = content;
      cues[index] = Cue.scan(content, 0, content.length());
      changed.set(index);
    }
  }

  boolean mayHave(int index, Cue cue) {
    return cue.mayBeIn(cues[index]);
  }

  boolean blankFollows(int index) {
    String lineBreak = text.substring(end(index), start(index + 1));
    return lineBreak.indexOf('\n') != lineBreak.lastIndexOf('\n');
  }

  /** Removes a line with its break. */
  void drop(int index) {
    set(index, "");
    changed.set(index);
    dropped.set(index);
  }

  /** Whether a line holds any of these. A logger may have put its own prefix before each line. */
  boolean hasAny(int index, List<String> landmarks) {
    String content = get(index);
    for (String landmark : landmarks) {
      if (content.contains(landmark)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public String toString() {
    StringBuilder result = new StringBuilder(length());
    copyTo(result::append);
    return result.toString();
  }

  /** For a text of one char a byte. It spares the two copies that lead to a string. */
  @SuppressWarnings("deprecation") // Dropping each char's high byte is what is wanted.
  byte[] toBytes() {
    ByteBuffer result = ByteBuffer.allocate(length());
    copyTo(
        (source, from, to) -> {
          source.getBytes(from, to, result.array(), result.position());
          result.position(result.position() + to - from);
        });
    return result.array();
  }

  private interface Sink {
    void add(String source, int from, int to);
  }

  private void copyTo(Sink sink) {
    int copied = 0;
    for (int i = changed.nextSetBit(0); i >= 0; i = changed.nextSetBit(i + 1)) {
      sink.add(text, copied, start(i));
      sink.add(get(i), 0, get(i).length());
      copied = endOfReplaced(i);
    }
    sink.add(text, copied, text.length());
  }

  private int length() {
    int length = text.length();
    for (int i = changed.nextSetBit(0); i >= 0; i = changed.nextSetBit(i + 1)) {
      length += get(i).length() - (endOfReplaced(i) - start(i));
    }
    return length;
  }

  private int endOfReplaced(int index) {
    return dropped.get(index) ? start(index + 1) : end(index);
  }
}
