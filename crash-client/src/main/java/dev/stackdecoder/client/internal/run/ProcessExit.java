package dev.stackdecoder.client.internal.run;

import dev.stackdecoder.report.internal.resolve.ResolvedReport;
import org.jspecify.annotations.Nullable;

/**
 * How the application's process ended.
 *
 * @param signal what killed it; 0 if it exited
 * @param status what a shell would say: the exit code, or 128 and the signal
 * @param threads all of them at that moment, if it was traced
 * @param errorOutput the end of its standard error, if that is recent and known
 */
record ProcessExit(int signal, int status, @Nullable ResolvedReport threads, String errorOutput) {
  /** From a status of {@code waitpid}. */
  static ProcessExit of(int waitStatus) {
    int signal = waitStatus & 0x7f;
    return new ProcessExit(signal, signal == 0 ? (waitStatus >> 8) & 0xff : 128 + signal, null, "");
  }

  /** Whether somebody asked it to stop. */
  boolean isRequested() {
    return signal == Libc.SIGTERM || signal == Libc.SIGINT || signal == Libc.SIGHUP;
  }
}
