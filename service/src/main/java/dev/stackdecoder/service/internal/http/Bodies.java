package dev.stackdecoder.service.internal.http;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackdecoder.service.internal.ServiceSettings;
import dev.stackdecoder.service.internal.work.Json;
import dev.stackdecoder.service.internal.work.Problem;
import io.javalin.http.Context;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.zip.GZIPInputStream;
import org.eclipse.jetty.http.MultiPart;
import org.eclipse.jetty.http.MultiPartConfig;
import org.eclipse.jetty.http.MultiPartFormData;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.util.Attributes;
import org.jspecify.annotations.Nullable;

/**
 * Reads request bodies into memory, never to disk, where an unscrubbed log must not be. A body that
 * outgrows its first bytes waits for a place, of which the heap affords only so many.
 */
public final class Bodies {
  private static final int SMALL = 1 << 20;
  private static final int CHUNK = 1 << 13;

  /** Any request may hold this much, and a client's word on its length reserves no more. */
  private static final int MOST_RESERVED = 1 << 17;

  private static final int MOST_PARTS = 16;
  private static final int WAIT_SECONDS = 10;

  /** No application has this name. */
  private static final String ADMIN = "";

  private final int maxLogBytes;

  /** For bodies between {@link #MOST_RESERVED} and {@link #SMALL}. */
  private final Places middling;

  private final Places large;

  public Bodies(int maxLogBytes) {
    this.maxLogBytes = maxLogBytes;
    long affordable = ServiceSettings.affordableLogBytes();
    middling = new Places((int) Math.max(2, Math.min(1024, affordable / 2 / SMALL)));
    large = new Places((int) Math.max(1, Math.min(64, affordable / maxLogBytes)));
  }

  /** To be closed when its bytes are no longer held. */
  Body of(Context request, String app) {
    return new Body(request, app);
  }

  /** The same for a request that needs the admin's token or login. */
  public Body ofAdmin(Context request) {
    return of(request, ADMIN);
  }

  /** Copies a body. An {@link IOException} comes from {@code out}; the client's are problems. */
  static void copy(Context request, OutputStream out, String what, long limit) throws IOException {
    if (request.req().getContentLengthLong() > limit) {
      throw Problem.tooLarge(what, limit);
    }
    copy(request.bodyInputStream(), out, what, limit);
  }

  private static void copy(InputStream in, OutputStream out, String what, long limit)
      throws IOException {
    byte[] chunk = new byte[CHUNK];
    long total = 0;
    for (int count = read(in, chunk, what); count >= 0; count = read(in, chunk, what)) {
      total += count;
      if (total > limit) {
        throw Problem.tooLarge(what, limit);
      }
      out.write(chunk, 0, count);
    }
  }

  private static int read(InputStream in, byte[] chunk, String what) {
    try {
      return in.read(chunk);
    } catch (IOException e) {
      boolean stalled = e.getCause() instanceof TimeoutException;
      throw new Problem(
          stalled ? 408 : 400, what + (stalled ? " stopped coming" : " is cut short or damaged"));
    }
  }

  static JsonNode json(byte[] body) {
    try {
      return Json.MAPPER.readTree(body);
    } catch (IOException e) {
      throw new Problem(400, "the body is not JSON");
    }
  }

  /** The body of one request. */
  public final class Body implements AutoCloseable {
    private final Context request;
    private final String owner;
    private long held;
    private @Nullable Places place;

    private Body(Context request, String owner) {
      this.request = request;
      this.owner = owner;
    }

    /** All of it, inflated if it is gzip. */
    byte[] bytes(String what, int limit) throws IOException {
      Buffer buffer = new Buffer(request.req().getContentLengthLong());
      copy(request, buffer, what, limit);
      return inflated(buffer.content(), what, limit);
    }

    /** The parts by name, each inflated. A body that is not multipart is the part {@code log}. */
    public Map<String, byte[]> parts() throws IOException {
      String type = requireNonNullElse(request.contentType(), "");
      if (!type.toLowerCase(Locale.ROOT).startsWith("multipart/form-data")) {
        return Map.of("log", bytes("the log", maxLogBytes));
      }
      byte[] body = bytes("the request", maxLogBytes + 2 * SMALL);
      MultiPartConfig inMemory =
          new MultiPartConfig.Builder()
              .maxParts(MOST_PARTS)
              .maxSize(-1)
              .maxPartSize(-1)
              .maxMemoryPartSize(-1)
              .build();
      Map<String, byte[]> parts = new HashMap<>();
      try (MultiPartFormData.Parts parsed =
          MultiPartFormData.getParts(
              Content.Source.from(ByteBuffer.wrap(body)),
              new Attributes.Mapped(),
              type,
              inMemory)) {
        int allowance = maxLogBytes + 2 * SMALL;
        for (MultiPart.Part part : parsed) {
          byte[] content = Content.Source.asInputStream(part.getContentSource()).readAllBytes();
          content = inflated(content, "the log", maxLogBytes);
          allowance -= content.length;
          if (content.length > maxLogBytes || allowance < 0) {
            throw Problem.tooLarge("the log", maxLogBytes);
          }
          if (parts.put(String.valueOf(part.getName()), content) != null) {
            throw new Problem(400, "a part occurs twice; send one crash in each request");
          }
        }
      } catch (CompletionException | IllegalStateException e) {
        throw new Problem(400, "the body is not well-formed multipart/form-data");
      }
      return parts;
    }

    private byte[] inflated(byte[] bytes, String what, int limit) {
      if (bytes.length < 2 || bytes[0] != 0x1f || bytes[1] != (byte) 0x8b) {
        return bytes;
      }
      try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(bytes), 1 << 14)) {
        Buffer buffer = new Buffer(MOST_RESERVED);
        copy(in, buffer, what, limit);
        return buffer.content();
      } catch (IOException e) {
        throw new Problem(400, what + " has a damaged gzip header");
      }
    }

    private void hold(int bytes) {
      held += bytes;
      if (held > MOST_RESERVED) {
        moveTo(held > SMALL ? large : middling);
      }
    }

    /** Bodies only grow, so whoever has a large place waits for nothing, and will leave it. */
    private void moveTo(Places next) {
      if (next.equals(place)) {
        return;
      }
      try {
        if (next.take(owner, Duration.ofSeconds(WAIT_SECONDS))) {
          close();
          place = next;
          return;
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      throw new Problem(503, "the service is busy with other large requests", WAIT_SECONDS);
    }

    @Override
    public void close() {
      if (place != null) {
        place.leave(owner);
        place = null;
      }
    }

    private final class Buffer extends ByteArrayOutputStream {
      Buffer(long expected) {
        super((int) Math.max(0, Math.min(expected, MOST_RESERVED)));
      }

      byte[] content() {
        return count == buf.length ? buf : toByteArray();
      }

      @Override
      public synchronized void write(byte[] chunk, int offset, int length) {
        hold(length);
        super.write(chunk, offset, length);
      }
    }
  }
}
