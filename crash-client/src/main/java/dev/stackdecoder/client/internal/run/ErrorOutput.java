package dev.stackdecoder.client.internal.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the end of the application's standard error, the only place where Rust leaves a panic's
 * text. A file is read after the death, a pipe or socket is relayed, and a terminal is left alone.
 */
final class ErrorOutput {
  private static final int TAIL_BYTES = 16 << 10;
  private static final int BUFFER_BYTES = 64 << 10;

  /** Older output is not taken for the reason of a death. */
  private static final long RECENT_MILLIS = 30_000;

  private static final int POLLIN = 1;
  private static final int POLLOUT = 4;
  private static final int EAGAIN = 11;

  /**
   * A shell that waits until the supervisor is gone, and then copies the pipe in its place. So the
   * application and its children can go on writing.
   */
  private static final List<String> BACKUP_RELAY =
      List.of("/bin/sh", "-c", "trap '' HUP INT QUIT TERM; read line <&3; exec cat");

  private final File stream = new File("/proc/self/fd/2");
  private final long lengthAtStart = stream.length();
  private final ByteBuffer tail = ByteBuffer.allocate(TAIL_BYTES);
  private int[] pipe = {};
  private int[] backupTrigger = {};
  private @Nullable Thread thread;
  private volatile boolean ended;
  private long writtenAt;

  /** Maps each descriptor of the application that is to be relayed to the pipe's writing end. */
  Map<Integer, Integer> redirections() {
    String target = target(2);
    if (target.startsWith("pipe:") || target.startsWith("socket:")) {
      pipe = pipe();
    }
    if (pipe.length == 0) {
      return Map.of();
    }
    // Where both streams go to one place, their lines must keep their order.
    return target.equals(target(1)) ? Map.of(1, pipe[1], 2, pipe[1]) : Map.of(2, pipe[1]);
  }

  private static String target(int file) {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/fd/" + file)).toString();
    } catch (IOException e) {
      return "";
    }
  }

  private static int[] pipe() {
    Pointer ends = Libc.allocate(2 * Integer.BYTES);
    return Libc.pipe2(Libc.address(ends), Libc.O_CLOEXEC) == 0
        ? ends.getIntArray(0, 2)
        : new int[0];
  }

  /** Starts copying, once the application has its end of the pipe. */
  void relay() {
    if (pipe.length == 0) {
      return;
    }
    Libc.close(pipe[1]);
    backupTrigger = pipe();
    try {
      if (backupTrigger.length > 0) {
        LinuxChild.spawn(
            BACKUP_RELAY,
            List.of("PATH=/usr/bin:/bin"),
            Map.of(0, pipe[0], 1, 2, 3, backupTrigger[0]));
      }
    } catch (Child.NotStarted e) {
      // Without a shell, the supervisor is usually a container's first process, which nothing
      // outlives.
    }
    thread = Supervisor.startDaemon("standard error", this::copy);
  }

  private void copy() {
    Pointer buffer = Libc.allocate(BUFFER_BYTES);
    Pointer request = Libc.allocate(Long.BYTES);
    // All that the application wrote before its end fits into one read.
    for (boolean last = false; !last; ) {
      last = ended;
      if (isReady(request, pipe[0], POLLIN, last ? 0 : 1000)) {
        int size = (int) Libc.read(pipe[0], Libc.address(buffer), BUFFER_BYTES);
        if (size == 0) {
          return;
        }
        keep(buffer, size);
        if (!write(buffer, size, request)) {
          breakPipe();
          return;
        }
      }
    }
  }

  private static boolean isReady(Pointer request, int file, int event, int timeoutMillis) {
    request.setInt(0, file);
    request.setInt(4, event);
    return Libc.poll(Libc.address(request), 1, timeoutMillis) > 0;
  }

  /**
   * Gives the application SIGPIPE when its reader has gone. The backup relay ends at its first
   * write.
   */
  private void breakPipe() {
    Libc.close(pipe[0]);
    for (int end : backupTrigger) {
      Libc.close(end);
    }
  }

  /** False if nobody reads any more. */
  private static boolean write(Pointer buffer, int size, Pointer request) {
    for (long done = 0; done < size; ) {
      long written = Libc.write(2, Libc.address(buffer) + done, size - done);
      if (written >= 0) {
        done += written;
      } else if (Native.getLastError() == EAGAIN) {
        isReady(request, 2, POLLOUT, -1);
      } else if (Native.getLastError() != Libc.EINTR) {
        return false;
      }
    }
    return true;
  }

  private void keep(Pointer buffer, int size) {
    int kept = Math.max(0, Math.min(size, TAIL_BYTES));
    int surplus = kept - tail.remaining();
    if (surplus > 0) {
      tail.flip().position(surplus).compact();
    }
    tail.put(buffer.getByteArray(Math.max(0, size - kept), kept));
    writtenAt = System.currentTimeMillis();
  }

  /** Passes on what is left, and gives the last lines. */
  String drain() throws InterruptedException {
    ended = true;
    if (thread != null) {
      thread.join();
      return isRecent(writtenAt) ? ISO_8859_1.decode(tail.flip()).toString() : "";
    } else if (!stream.isFile() || !isRecent(stream.lastModified())) {
      return "";
    }
    try (InputStream in = new FileInputStream(stream)) {
      in.skipNBytes(Math.max(lengthAtStart, stream.length() - TAIL_BYTES));
      return new String(in.readNBytes(TAIL_BYTES), ISO_8859_1);
    } catch (IOException e) {
      return "";
    }
  }

  private static boolean isRecent(long millis) {
    return System.currentTimeMillis() - millis < RECENT_MILLIS;
  }
}
