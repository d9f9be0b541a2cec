package dev.stackdecoder.client.internal.agent;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;

/**
 * The SIGABRT handler as machine code, since no Java code can run where the allocator's lock may be
 * held. Its assembly source lies with the tests, which compare the two. In C it would be:
 *
 * <pre>{@code
 * void on_alarm(int) { system(command); _exit(134); }
 * void on_abort(int number, siginfo_t *info, void *context) {
 *   signal(SIGALRM, on_alarm);
 *   alarm(seconds);
 *   JVM_handle_linux_signal(number, info, context, 1);  // a jump, which leaves no frame
 * }
 * }</pre>
 *
 * <p>The process ends itself because, as process 1 of a container, it would ignore a signal that it
 * has no handler for. {@code system} starts its child without {@code fork} and without allocating.
 */
enum AbortCode {
  X86_64(
      "575652bf0e000000488d3520000000ff156b0000008b3d8d000000ff15670000005a5e5fb901000000"
          + "ff257100000050488b3d79000000ff1553000000bf86000000ff1550000000"),
  AARCH64(
      "e007bea9e27b01a9c0018052610100109003005800023fd6800400587003005800023fd6e27b41a9"
          + "e007c2a8230080529003005800021fd6c0030058b002005800023fd6c01080529002005800023fd6");

  private static final int TABLE = 128;

  private final String hex;

  AbortCode(String hex) {
    this.hex = hex;
  }

  /**
   * The code, and after it the words that it reads.
   *
   * @param table {@code signal}, {@code alarm}, {@code system}, {@code _exit}, HotSpot's handler,
   *     the seconds and the command
   */
  byte[] linked(long... table) {
    byte[] bytes = new byte[TABLE + table.length * Long.BYTES];
    ByteBuffer image = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    image.put(HexFormat.of().parseHex(hex)).position(TABLE).asLongBuffer().put(table);
    return bytes;
  }
}
