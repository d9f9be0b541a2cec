package dev.stackdecoder.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A server that a test starts and ends. */
public final class Background implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Process process;
  private final Path output;

  Background(ProcessBuilder builder, Path output) throws IOException {
    this.output = output;
    process = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
  }

  /** Waits for a value other than null or false. */
  public static <T> T await(String what, Callable<@Nullable T> probe) throws Exception {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (System.nanoTime() - deadline < 0) {
      T value = probe.call();
      if (value != null && !value.equals(false)) {
        return value;
      }
      Thread.sleep(25);
    }
    throw new AssertionError("gave up waiting for " + what);
  }

  public static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** Waits until it prints something, and gives the pattern's first group. */
  public String awaitOutput(String pattern) throws Exception {
    return await(
        pattern,
        () -> {
          boolean alive = process.isAlive();
          Matcher found = Pattern.compile(pattern).matcher(output());
          if (found.find()) {
            return found.group(1);
          }
          if (!alive) {
            throw new AssertionError("it ended early: " + output());
          }
          return null;
        });
  }

  public String output() throws IOException {
    return new String(Files.readAllBytes(output), UTF_8);
  }

  public Process process() {
    return process;
  }

  /** Kills it without warning. */
  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }
}
