package dev.stackdecoder.service.internal.store;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.LinkedBlockingDeque;

/** Logs as zstd. With gzip, compressing one would take longer than storing it. */
final class LogCompression {
  /** These two make a crash log 3% larger than level 1 does, in less time and memory. */
  private static final int SHORTEST_MATCH = 7;

  private static final int HASH_BITS = 11;
  private static final int USUAL_LOG = 1 << 17;

  private static final Deque<LogCompression> IDLE =
      new LinkedBlockingDeque<>(2 * Runtime.getRuntime().availableProcessors());

  private final byte[] buffer = new byte[(int) Zstd.compressBound(USUAL_LOG)];
  private final ZstdCompressCtx zstd =
      new ZstdCompressCtx()
          .setLevel(1)
          .setMinMatch(SHORTEST_MATCH)
          .setHashLog(HASH_BITS)
          .setChecksum(true);

  private LogCompression() {}

  static byte[] compress(byte[] log) {
    LogCompression idle = IDLE.pollFirst();
    LogCompression own = idle == null ? new LogCompression() : idle;
    try {
      return log.length > USUAL_LOG
          ? own.zstd.compress(log)
          : Arrays.copyOf(own.buffer, own.zstd.compress(own.buffer, log));
    } finally {
      if (!IDLE.offerFirst(own)) {
        own.zstd.close();
      }
    }
  }

  static byte[] decompress(byte[] stored) throws IOException {
    try (InputStream in = new ZstdInputStreamNoFinalizer(new ByteArrayInputStream(stored))) {
      return in.readAllBytes();
    }
  }
}
