package dev.stackdecoder.report.internal.parse;

/** Names of the signals that end a process, for reports that give only the number. */
final class Signals {
  private Signals() {}

  static String name(int number) {
    return switch (number) {
      case 4 -> "SIGILL";
      case 5 -> "SIGTRAP";
      case 6 -> "SIGABRT";
      // 7 on Linux and 10 on macOS; no runtime reports the other meaning of either.
      case 7, 10 -> "SIGBUS";
      case 8 -> "SIGFPE";
      case 11 -> "SIGSEGV";
      default -> "signal " + number;
    };
  }
}
