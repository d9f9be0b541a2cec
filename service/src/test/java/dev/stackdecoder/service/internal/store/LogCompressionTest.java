package dev.stackdecoder.service.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class LogCompressionTest {
  @Test
  void eachOfManyLogsAtOnceComesBackAsItWas() throws Exception {
    Random random = new Random(8);
    List<byte[]> logs = new ArrayList<>();
    for (int round = 0; round < 20; round++) {
      for (int size : List.of(1, 60_000, 128 << 10, (128 << 10) + 1, 600_000)) {
        // Random bytes grow when they are compressed.
        byte[] log = new byte[size];
        random.nextBytes(log);
        logs.add(log);
      }
    }
    ExecutorService clients = Executors.newFixedThreadPool(16);
    try {
      List<Future<byte[]>> stored =
          clients.invokeAll(
              logs.stream()
                  .<Callable<byte[]>>map(log -> () -> LogCompression.compress(log))
                  .toList());
      for (int i = 0; i < logs.size(); i++) {
        assertThat(LogCompression.decompress(stored.get(i).get())).isEqualTo(logs.get(i));
      }
    } finally {
      clients.shutdown();
    }
  }
}
