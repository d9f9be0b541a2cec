package dev.stackdecoder.report.internal.scrub;

import java.util.List;

/**
 * Texts of which a line must hold one to concern a rule. One pass looks for the ends of them all
 * (the shift-and algorithm), so that each rule can pass over most lines unread.
 */
@SuppressWarnings("ImmutableEnumChecker") // Nothing changes once the class is initialized.
enum Cue {
  ARGUMENTS("ine: ", "jvm_", "java_command", "Picked", "ccstr"),
  ENVIRONMENT("JAVA_", "E=", "H=", "D=", "Y=", "Variables:"),
  FREE_TEXT("Event: ", "Thread \"", "Caused by: ", "Suppressed: ", "rror: "),
  HOST("Host:", "uname:"),
  MEMORY("\"", "Exception <", "- ", ":  "),
  PATH("/", "\\", "@");

  private static final int END = 3;
  private static final long[] PLACES_OF_CHAR = new long[256];

  private static final long FIRST_PLACES;

  static {
    long first = 0;
    int place = 0;
    for (Cue cue : values()) {
      for (String text : cue.texts) {
        first |= 1L << place;
        for (int i = Math.max(0, text.length() - END); i < text.length(); i++) {
          PLACES_OF_CHAR[text.charAt(i)] |= 1L << place++;
        }
        cue.lastPlaces |= 1L << (place - 1);
      }
    }
    if (place > Long.SIZE) {
      throw new IllegalStateException("the cues do not fit into a long");
    }
    FIRST_PLACES = first;
  }

  final List<String> texts;
  private long lastPlaces;

  Cue(String... texts) {
    this.texts = List.of(texts);
  }

  /** Bits that {@link #mayBeIn} reads. */
  static long scan(String text, int start, int end) {
    long matching = 0;
    long seen = 0;
    for (int i = start; i < end; i++) {
      matching = (matching << 1 | FIRST_PLACES) & PLACES_OF_CHAR[text.charAt(i) & 0xff];
      seen |= matching;
    }
    return seen;
  }

  boolean mayBeIn(long scanned) {
    return (scanned & lastPlaces) != 0;
  }
}
