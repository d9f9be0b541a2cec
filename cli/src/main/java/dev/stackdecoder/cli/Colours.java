package dev.stackdecoder.cli;

/** Colours a summary for a terminal. */
final class Colours {
  private static final String BOLD = "\u001b[1m";
  private static final String RED = "\u001b[1;31m";
  private static final String YELLOW = "\u001b[1;33m";
  private static final String CYAN = "\u001b[36m";
  private static final String PLAIN = "\u001b[0m";

  private Colours() {}

  static String ofSummary(String summary) {
    return summary
        .replaceFirst(".+", RED + "$0" + PLAIN)
        .replaceAll("(?m)^(Why: +)(.+)", "$1" + YELLOW + "$2" + PLAIN)
        .replaceAll("(?m)^[A-Z][\\w' ]*+:", CYAN + "$0" + PLAIN)
        .replaceAll("(?m)^  >.+", BOLD + "$0" + PLAIN);
  }
}
