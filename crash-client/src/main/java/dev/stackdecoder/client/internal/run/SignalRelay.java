package dev.stackdecoder.client.internal.run;

import com.sun.jna.Pointer;
import java.util.List;

/** Passes on the signals that are sent to the supervisor. All its threads block them. */
final class SignalRelay {
  /** HUP, INT, QUIT, ABRT, USR1, USR2, ALRM, TERM, CONT, TSTP, TTIN, TTOU, WINCH and PWR. */
  private static final List<Integer> SIGNALS =
      List.of(1, 2, 3, 6, 10, 12, 14, 15, 18, 20, 21, 22, 28, 30);

  private static final int SIG_SETMASK = 2;
  private static final int SET_SIZE = 128;
  private static final int INFO_SIZE = 128;

  private final int pid;
  private volatile int finalStatus = -1;
  private boolean isAskedToStop;
  private boolean isApplicationStopped;

  SignalRelay(int pid) {
    this.pid = pid;
    Supervisor.startDaemon("signals", this::relay);
  }

  /** Blocks them in this thread, and so in the program that it goes on to execute. */
  static void block() {
    Libc.pthread_sigmask(SIG_SETMASK, set(), 0);
  }

  private static long set() {
    Pointer set = Libc.allocate(SET_SIZE);
    set.setLong(0, SIGNALS.stream().mapToLong(signal -> 1L << (signal - 1)).sum());
    return Libc.address(set);
  }

  /**
   * Called when the application has ended: its id may be reused, and Ctrl-C now ends the reporting.
   */
  void endWith(int status) {
    finalStatus = status;
  }

  synchronized void setApplicationStopped(boolean stopped) {
    isApplicationStopped = stopped;
    stopWithApplication();
  }

  private synchronized void noteJobControl(int signal) {
    if (signal == Libc.SIGCONT || (signal >= Libc.SIGTSTP && signal <= Libc.SIGTTOU)) {
      isAskedToStop = signal != Libc.SIGCONT;
      stopWithApplication();
    }
  }

  /**
   * After Ctrl-Z a shell waits for the supervisor to stop too. If only the application was
   * signalled, the supervisor runs on, since no SIGCONT would reach it.
   */
  private void stopWithApplication() {
    if (isAskedToStop && isApplicationStopped) {
      isAskedToStop = false;
      Libc.kill((int) ProcessHandle.current().pid(), Libc.SIGSTOP);
    }
  }

  private void relay() {
    long set = set();
    Pointer info = Libc.allocate(INFO_SIZE);
    // What came before the application existed has not reached it, even from a terminal.
    long noWait = Libc.address(Libc.allocate(2 * Long.BYTES));
    for (int early; finalStatus < 0 && (early = Libc.sigtimedwait(set, 0, noWait)) > 0; ) {
      Libc.kill(pid, early);
      noteJobControl(early);
    }
    while (true) {
      int signal = Libc.sigtimedwait(set, Libc.address(info), 0);
      // A terminal signals the whole process group, except that a hangup reaches only the session
      // leader.
      boolean reachedApplication = info.getInt(8) == Libc.SI_KERNEL && signal != Libc.SIGHUP;
      if (finalStatus >= 0 && signal == Libc.SIGINT) {
        Runtime.getRuntime().halt(finalStatus);
      } else if (finalStatus < 0 && signal > 0 && !reachedApplication) {
        Libc.kill(pid, signal);
      }
      noteJobControl(signal);
    }
  }
}
