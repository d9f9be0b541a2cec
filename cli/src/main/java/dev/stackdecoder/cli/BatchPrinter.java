package dev.stackdecoder.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.stackdecoder.Frame;
import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.report.internal.json.FrameJson;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Prints the answers to a batch in order. A large one is decoded and rendered on all cores. */
final class BatchPrinter {
  private static final int CHUNK = 256;

  private static final int MAX_CHUNKS_IN_MEMORY = 32;

  private final AddressBatch batch;
  private final IntFunction<Frame> frames;
  private final boolean json;

  BatchPrinter(AddressBatch batch, IntFunction<Frame> frames, boolean json) {
    this.batch = batch;
    this.frames = frames;
    this.json = json;
  }

  void printTo(OutputStream out) throws IOException {
    int chunks = (batch.words().size() + CHUNK - 1) / CHUNK;
    if (chunks == 1) {
      out.write(render(0));
      return;
    }
    for (int first = 0; first < chunks; first += MAX_CHUNKS_IN_MEMORY) {
      for (byte[] bytes :
          IntStream.range(first, Math.min(chunks, first + MAX_CHUNKS_IN_MEMORY))
              .parallel()
              .mapToObj(this::render)
              .toList()) {
        out.write(bytes);
      }
    }
  }

  private byte[] render(int chunk) {
    int end = Math.min(batch.words().size(), (chunk + 1) * CHUNK);
    return json ? json(chunk * CHUNK, end) : text(chunk * CHUNK, end);
  }

  private byte[] text(int from, int to) {
    StringBuilder text = new StringBuilder(512 * (to - from));
    for (int word = from; word < to; word++) {
      if (batch.indexOf(word) >= 0) {
        Frame frame = frames.apply(batch.indexOf(word));
        FrameText.appendFrame(text, frame).append('\n');
        for (Frame.Inline inline : frame.inlines()) {
          FrameText.appendInline(text.append(FrameText.INLINE_PREFIX), inline).append('\n');
        }
      }
    }
    return text.toString().getBytes(UTF_8);
  }

  private byte[] json(int from, int to) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(1024 * (to - from));
    try (JsonGenerator out = Streams.Json.generator(bytes)) {
      for (int word = from; word < to; word++) {
        if (batch.indexOf(word) >= 0) {
          FrameJson.write(out, frames.apply(batch.indexOf(word)));
        } else {
          // A bad word gets a line too, so that output lines match input words.
          out.writeStartObject();
          out.writeStringField("address", batch.words().get(word));
          out.writeStringField("status", "bad-address");
          out.writeStringField("reason", AddressBatch.NO_ADDRESS);
          out.writeEndObject();
        }
        out.writeRaw('\n');
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
