package dev.stackdecoder.service.internal.http;

import dev.stackdecoder.service.internal.work.Problem;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;

/** Reads a request body as it arrives. No thread waits for the client in between. */
final class BodyReader implements ReadListener {
  private static final int CHUNK_BYTES = 16 << 10;

  // Neither of Jetty's minimum data rates fits. HttpConfiguration's is deprecated and has no grace
  // period, and MinimumDataRateHandler counts the bytes of all requests together.
  private static final int MIN_BYTES_PER_SECOND = 50;
  private static final Duration GRACE = Duration.ofSeconds(10);

  private final Context request;
  private final String what;
  private final long limit;
  private final Sink sink;
  private final Handler then;
  private final CompletableFuture<Context> handled = new CompletableFuture<>();
  private final long startedAt = System.nanoTime();
  private long total;

  /** Receives a body piece by piece. */
  interface Sink extends Closeable {
    void write(byte[] chunk) throws IOException;
  }

  private BodyReader(Context request, String what, long limit, Sink sink, Handler then) {
    this.request = request;
    this.what = what;
    this.limit = limit;
    this.sink = sink;
    this.then = then;
  }

  /**
   * Returns at once, so it must be the last thing that a route does.
   *
   * @param what names the body in a refusal
   * @param sink is closed in the end, whether the body came or not
   * @param then answers the request once the sink has the whole body
   */
  static void read(Context request, String what, long limit, Sink sink, Handler then) {
    request.future(new BodyReader(request, what, limit, sink, then)::start);
  }

  private CompletableFuture<Context> start() {
    run(
        unused -> {
          if (request.req().getContentLengthLong() > limit) {
            throw Problem.tooLarge(what, limit);
          }
          request.req().getInputStream().setReadListener(this);
        });
    return handled;
  }

  @Override
  public void onDataAvailable() {
    run(
        unused -> {
          byte[] buffer = new byte[CHUNK_BYTES];
          for (int length = read(buffer); length > 0; length = read(buffer)) {
            total += length;
            if (total > limit) {
              throw Problem.tooLarge(what, limit);
            }
            sink.write(Arrays.copyOf(buffer, length));
          }
          long seconds = Duration.ofNanos(System.nanoTime() - startedAt).minus(GRACE).toSeconds();
          if (total < seconds * MIN_BYTES_PER_SECOND
              && !request.req().getInputStream().isFinished()) {
            throw new Problem(408, what + " comes too slowly");
          }
        });
  }

  /** Reads what has arrived, which may be nothing. */
  private int read(byte[] buffer) {
    try {
      ServletInputStream in = request.req().getInputStream();
      return in.isReady() ? in.read(buffer) : 0;
    } catch (IOException | RuntimeException e) {
      throw clientFault(e);
    }
  }

  @Override
  public void onAllDataRead() {
    run(
        unused -> {
          try (sink) {
            then.handle(request);
          }
        });
    handled.complete(request);
  }

  @Override
  public void onError(Throwable failure) {
    run(
        unused -> {
          throw clientFault(failure);
        });
  }

  private Problem clientFault(Throwable failure) {
    return failure instanceof TimeoutException || failure.getCause() instanceof TimeoutException
        ? new Problem(408, what + " stopped coming")
        : new Problem(400, what + " is cut short or damaged");
  }

  /** Runs a step unless an earlier one failed. Jetty never calls two at once. */
  private void run(Handler step) {
    try {
      if (!handled.isDone()) {
        Server.catchingOutOfMemory(step).handle(request);
      }
    } catch (Exception | StackOverflowError e) {
      try {
        sink.close();
      } catch (IOException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      handled.completeExceptionally(e);
    }
  }
}
