package dev.stackdecoder.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.stackdecoder.Frame;
import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.report.internal.json.FrameJson;
import java.io.IOException;

/** Prints the answers of {@code decode}. */
sealed interface FramePrinter {
  static FramePrinter of(Streams streams, boolean json) throws IOException {
    return json ? new Json(streams.json()) : new Text(streams);
  }

  void frame(Frame frame) throws IOException;

  /** Keeps the place of a word that is no address, for programs that count lines. */
  void badAddress(String word, String reason) throws IOException;

  void flush() throws IOException;

  record Text(Streams streams) implements FramePrinter {
    @Override
    public void frame(Frame frame) throws IOException {
      streams.println(frame.toString());
      for (Frame.Inline inline : frame.inlines()) {
        streams.println(FrameText.INLINE_PREFIX + FrameText.inline(inline));
      }
    }

    @Override
    public void badAddress(String word, String reason) {}

    @Override
    public void flush() throws IOException {
      streams.out().flush();
    }
  }

  record Json(JsonGenerator json) implements FramePrinter {
    @Override
    public void frame(Frame frame) throws IOException {
      FrameJson.write(json, frame);
      json.writeRaw('\n');
    }

    @Override
    public void badAddress(String word, String reason) throws IOException {
      json.writeStartObject();
      json.writeStringField("address", word);
      json.writeStringField("status", "bad-address");
      json.writeStringField("reason", reason);
      json.writeEndObject();
      json.writeRaw('\n');
    }

    @Override
    public void flush() throws IOException {
      json.flush();
    }
  }
}
