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
 *   write(creat(path, 0600), context, 448);
 *   JVM_handle_linux_signal(number, info, context, 1);  // a jump, which leaves no frame
 * }
 * }</pre>
 *
 * <p>The process ends itself because, as process 1 of a container, it would ignore a signal that it
 * has no handler for. {@code system} starts its child without {@code fork} and without allocating.
 */
enum AbortCode {
  X86_64(
      "575652bf0e000000488d3543000000ff156b0000008b3d8d000000ff1567000000488b3da0000000"
          + "be80010000ff158500000089c7488b3424bac0010000ff157c0000005a5e5fb901000000ff254e00"
          + "000050488b3d56000000ff1530000000bf86000000ff152d000000"),
  AARCH64(
      "e007bea9e27b01a9c0018052610200109003005800023fd6800400587003005800023fd620050058"
          + "013080527004005800023fd6e10b40f9023880d23004005800023fd6e27b41a9e007c2a823008052"
          + "9002005800021fd6c0020058b001005800023fd6c01080529001005800023fd6");

  private static final int TABLE = 128;

  private final String hex;

  AbortCode(String hex) {
    this.hex = hex;
  }

  /**
   * The code, and after it the words that it reads.
   *
   * @param table {@code signal}, {@code alarm}, {@code system}, {@code _exit}, HotSpot's handler,
   *     the seconds, the command, {@code creat}, {@code write} and the path
   */
  byte[] linked(long... table) {
    byte[] bytes = new byte[TABLE + table.length * Long.BYTES];
    ByteBuffer image = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    image.put(HexFormat.of().parseHex(hex)).position(TABLE).asLongBuffer().put(table);
    return bytes;
  }
}
