package dev.stackdecoder.service.internal.http;

import dev.stackdecoder.service.internal.work.Problem;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * Counts the uploads whose bodies are still on their way. Each holds one of the server's 250
 * threads, and a fleet on a failing network must leave some to other applications and the pages.
 */
public final class Arrivals {
  private static final int MOST = 200;
  private static final int MOST_OF_ONE_APP = 100;
  private static final int RETRY_AFTER = 5;

  private final Map<String, Integer> byApp = new HashMap<>();
  private int total;

  Map<String, byte[]> receive(String app, Bodies.Body body) throws IOException {
    enter(app);
    try {
      return body.parts();
    } finally {
      leave(app);
    }
  }

  private synchronized void enter(String app) {
    if (total >= MOST || byApp.getOrDefault(app, 0) >= MOST_OF_ONE_APP) {
      throw new Problem(503, "too many uploads are on their way at once", RETRY_AFTER);
    }
    byApp.merge(app, 1, Integer::sum);
    total++;
  }

  private synchronized void leave(String app) {
    byApp.computeIfPresent(app, (unused, count) -> count == 1 ? null : count - 1);
    total--;
  }
}
