package dev.stackdecoder.report.internal.scrub;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Fragments of which a line must hold one to concern a rule. One pass looks for them all (the
 * shift-and algorithm), so that each rule can pass over most lines unread. Each place in a fragment
 * takes one bit of a long, so they are short; brackets give a place several characters.
 */
@SuppressWarnings("ImmutableEnumChecker") // Nothing changes once the class is initialized.
enum Cue {
  /** "Command Line: ", "jvm_args", "java_command", "Picked up" and "ccstr". */
  ARGUMENTS("ne: ", "vm_", "a_c", " up", "ccs"),
  /** A name with a value, or ": Bearer" and ": Basic". */
  ASSIGNMENT("=", ": B"),
  /** The variables that HotSpot prints, and "Variables:". */
  ENVIRONMENT("VA_", "[DEHY]=", "es:"),
  /** "Event: ", "Caused by: ", "Suppressed: ", "error: " and the name of a thread. */
  FREE_TEXT("[tydr]: ", "d \""),
  /** "/home/", "/Users/", "hsperfdata_" and any path of Windows. */
  HOME("me/", "rs/", "ta_", "\\"),
  /** "Host:" and "uname:". */
  HOST("st:", "me:"),
  /** A field or an element, "{oop(", "Exception <" and a row of a dump. */
  MEMORY("- ", "p(", "n <", "[0123456789abcdefABCDEF]:  "),
  SLASH("/"),
  URL_CREDENTIALS("@");

  private static final long[] PLACES_OF_CHAR = new long[256];
  private static final long FIRST_PLACES;

  static {
    Pattern onePlace = Pattern.compile("\\[(.+?)]|.");
    long first = 0;
    int count = 0;
    for (Cue cue : values()) {
      for (String fragment : cue.fragments) {
        first |= 1L << count;
        for (MatchResult place : onePlace.matcher(fragment).results().toList()) {
          String characters = place.group(place.start(1) < 0 ? 0 : 1);
          for (int i = 0; i < characters.length(); i++) {
            PLACES_OF_CHAR[characters.charAt(i)] |= 1L << count;
          }
          count++;
        }
        cue.lastPlaces |= 1L << (count - 1);
      }
    }
    if (count > Long.SIZE) {
      throw new IllegalStateException("the cues do not fit into a long");
    }
    FIRST_PLACES = first;
  }

  private final List<String> fragments;
  private long lastPlaces;

  Cue(String... fragments) {
    this.fragments = List.of(fragments);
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
