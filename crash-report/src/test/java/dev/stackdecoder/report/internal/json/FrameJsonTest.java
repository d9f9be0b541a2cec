package dev.stackdecoder.report.internal.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.stackdecoder.Frame;
import dev.stackdecoder.Status;
import dev.stackdecoder.internal.DecodedFrame;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class FrameJsonTest {
  @Test
  void resolvedFrame() throws IOException {
    var name = new DecodedFrame.FunctionName("dwarf", "poke()", "_Z4pokev", null, null);
    var inline = new DecodedFrame.InlinedCall("store", "a.cpp", 5);
    assertThat(json(DecodedFrame.resolved("a.so", 0x1107, name, 7, "a.cpp", 12, List.of(inline))))
        .isEqualTo(
            "{'address':'0x1107','module':'a.so','status':'resolved','source':'dwarf',"
                + "'function':'poke()','symbol':'_Z4pokev','offset':7,'file':'a.cpp','line':12,"
                + "'inlines':[{'function':'store','file':'a.cpp','line':5}]}");
  }

  @Test
  void unnamedFunction() throws IOException {
    Frame frame =
        DecodedFrame.unresolved("a.so", 0x18, Status.NO_SYMBOL, "stripped")
            .inUnnamedFunction(0x10, 0x20);
    assertThat(json(frame))
        .isEqualTo(
            "{'address':'0x18','module':'a.so','status':'no-symbol','reason':'stripped',"
                + "'unnamedFunction':{'start':'0x10','end':'0x20'}}");
  }

  private static String json(Frame frame) throws IOException {
    var text = new StringWriter();
    try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
      FrameJson.write(json, frame);
    }
    return text.toString().replace('"', '\'');
  }
}
