package dev.stackdecoder.service.internal.http;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.stackdecoder.Frame;
import dev.stackdecoder.Status;
import dev.stackdecoder.internal.FrameText;
import java.io.IOException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Writes the frames of a symbolication. Names are most of it, so they are kept ready as JSON. */
final class SymbolicatedFrames {
  private static final SerializedString FRAME = new SerializedString("frame");
  private static final SerializedString MODULE = new SerializedString("module");
  private static final SerializedString MODULE_OFFSET = new SerializedString("module_offset");
  private static final SerializedString FUNCTION = new SerializedString("function");
  private static final SerializedString FUNCTION_OFFSET = new SerializedString("function_offset");
  private static final SerializedString FILE = new SerializedString("file");
  private static final SerializedString LINE = new SerializedString("line");
  private static final SerializedString INLINES = new SerializedString("inlines");
  private static final int ENTRY_BYTES = 200;

  private final LoadingCache<String, SerializedString> functions = cache(ReturnTypes::without);
  private final LoadingCache<String, SerializedString> files = cache(UnaryOperator.identity());

  private static LoadingCache<String, SerializedString> cache(UnaryOperator<String> spelling) {
    return Caffeine.newBuilder()
        .maximumWeight(Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 32))
        .weigher((String text, SerializedString json) -> ENTRY_BYTES + 3 * text.length())
        .build(text -> new SerializedString(spelling.apply(text)));
  }

  void write(JsonGenerator json, int index, String module, long offset, @Nullable Frame frame)
      throws IOException {
    json.writeStartObject();
    json.writeFieldName(FRAME);
    json.writeNumber(index);
    json.writeFieldName(MODULE);
    json.writeString(module);
    json.writeFieldName(MODULE_OFFSET);
    json.writeString(FrameText.hex(offset));
    if (frame != null && frame.status() == Status.RESOLVED) {
      writePlace(json, frame.function(), frame.file(), frame.line());
      json.writeFieldName(FUNCTION_OFFSET);
      json.writeString(FrameText.hex(frame.offset()));
      writeInlines(json, frame);
    }
    json.writeEndObject();
  }

  private void writeInlines(JsonGenerator json, Frame frame) throws IOException {
    if (!frame.inlines().isEmpty()) {
      json.writeFieldName(INLINES);
      json.writeStartArray();
      for (Frame.Inline inline : frame.inlines()) {
        json.writeStartObject();
        writePlace(json, inline.function(), inline.file(), inline.line());
        json.writeEndObject();
      }
      json.writeEndArray();
    }
  }

  private void writePlace(
      JsonGenerator json, @Nullable String function, @Nullable String file, int line)
      throws IOException {
    if (function != null) {
      json.writeFieldName(FUNCTION);
      json.writeString(functions.get(function));
    }
    if (file != null) {
      json.writeFieldName(FILE);
      json.writeString(files.get(file));
    }
    if (line != 0) {
      json.writeFieldName(LINE);
      json.writeNumber(line);
    }
  }
}
