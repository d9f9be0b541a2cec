package dev.stackdecoder.report.internal.json;

import static dev.stackdecoder.report.internal.json.FrameJson.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.stackdecoder.Frame;
import dev.stackdecoder.core.internal.match.Evidence.Addressing;
import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.report.internal.explain.CallSite;
import dev.stackdecoder.report.internal.explain.CrashGroup;
import dev.stackdecoder.report.internal.explain.FaultMeaning;
import dev.stackdecoder.report.internal.explain.Signature;
import dev.stackdecoder.report.internal.explain.Summary;
import dev.stackdecoder.report.internal.model.CrashLog;
import dev.stackdecoder.report.internal.model.Failure;
import dev.stackdecoder.report.internal.model.LogFrame;
import dev.stackdecoder.report.internal.model.ModuleName;
import dev.stackdecoder.report.internal.model.Platform;
import dev.stackdecoder.report.internal.model.PrintedName;
import dev.stackdecoder.report.internal.resolve.ModuleReport;
import dev.stackdecoder.report.internal.resolve.ReportFrame;
import dev.stackdecoder.report.internal.resolve.ResolvedReport;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a report as JSON. Unknown values are left out. */
public final class ReportJson {
  private ReportJson() {}

  private interface Fields {
    void write(JsonGenerator json) throws IOException;
  }

  /** The whole object, on one line. */
  public static String of(ResolvedReport report) {
    return object(json -> writeFields(json, report));
  }

  /** An object with the list of {@code groups}. */
  public static String of(List<CrashGroup> groups) {
    return object(
        json -> {
          json.writeArrayFieldStart("groups");
          for (CrashGroup group : groups) {
            json.writeStartObject();
            json.writeStringField("key", group.key());
            json.writeNumberField("count", group.reports().size());
            texts(json, "signatures", group.signatures());
            texts(json, "callSites", group.callSites());
            texts(json, "reports", group.reports());
            json.writeEndObject();
          }
          json.writeEndArray();
        });
  }

  private static String object(Fields fields) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
      json.writeStartObject();
      fields.write(json);
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** The fields alone, into an object that the caller has started. */
  public static void writeFields(JsonGenerator json, ResolvedReport report) throws IOException {
    CrashLog log = report.log();
    json.writeStringField("format", log.format());
    writePlatform(json, log.platform());
    if (log.failure() != null) {
      writeError(json, log, log.failure());
    }
    text(json, "thread", log.thread());
    if (report.problematicFrame() != null) {
      json.writeFieldName("problematicFrame");
      writeFrame(json, report.problematicFrame());
    }
    json.writeArrayFieldStart("frames");
    for (ReportFrame frame : report.frames()) {
      writeFrame(json, frame);
    }
    json.writeEndArray();
    json.writeArrayFieldStart("modules");
    for (ModuleReport module : report.modules()) {
      writeModule(json, module);
    }
    json.writeEndArray();
    json.writeStringField("signature", Signature.of(report));
    CallSite site = CallSite.of(report);
    text(json, "callSite", site == null ? null : site.key());
    json.writeStringField("summary", Summary.of(report).text());
    texts(json, "notes", report.notes());
    json.writeBooleanField("truncated", log.truncated());
  }

  private static void writePlatform(JsonGenerator json, Platform platform) throws IOException {
    text(json, "os", platform.os());
    text(json, "arch", platform.arch());
    json.writeObjectFieldStart("runtime");
    text(json, "name", platform.runtimeName());
    if (platform.major() > 0) {
      json.writeNumberField("major", platform.major());
    }
    text(json, "version", platform.version());
    json.writeEndObject();
  }

  private static void writeError(JsonGenerator json, CrashLog log, Failure failure)
      throws IOException {
    json.writeObjectFieldStart("error");
    json.writeStringField("kind", failure.kind().toString());
    text(json, "name", failure.name());
    text(json, "location", failure.location());
    text(json, "message", failure.message());
    Failure.Fault fault = failure.fault();
    if (fault != null) {
      text(json, "code", fault.code());
      text(json, "address", fault.address() == null ? null : FrameText.hex(fault.address()));
      text(json, "access", fault.access());
      text(json, "meaning", FaultMeaning.of(log));
    }
    Failure.Shortage shortage = failure.shortage();
    if (shortage != null) {
      number(json, "requestedBytes", shortage.requested());
      number(json, "freePhysicalBytes", shortage.freePhysical());
      number(json, "freeSwapBytes", shortage.freeSwap());
    }
    json.writeEndObject();
  }

  private static void writeFrame(JsonGenerator json, ReportFrame frame) throws IOException {
    json.writeStartObject();
    json.writeStringField("type", frame.logged().type());
    json.writeStringField("origin", frame.unwound() ? "unwound" : "log");
    if (frame.logged() instanceof LogFrame.Native code) {
      writeNativeFrame(json, frame, code);
    } else if (frame.logged() instanceof LogFrame.Java java) {
      json.writeStringField("class", java.className());
      json.writeStringField("method", java.method());
      text(json, "descriptor", java.descriptor());
      if (java.bci() >= 0) {
        json.writeNumberField("bci", java.bci());
      }
      FrameJson.position(json, java.file(), java.line());
    } else if (frame.logged() instanceof LogFrame.Stub stub) {
      json.writeStringField("printed", stub.name());
    }
    json.writeEndObject();
  }

  private static void writeNativeFrame(JsonGenerator json, ReportFrame frame, LogFrame.Native code)
      throws IOException {
    ModuleName module = code.module();
    json.writeStringField("address", FrameText.hex(code.address()));
    if (module != null) {
      json.writeStringField("module", module.name());
      if (module.addressing() != Addressing.ABSOLUTE) {
        json.writeStringField("moduleOffset", FrameText.hex(code.address()));
      }
    }
    PrintedName printed = code.printed();
    if (printed != null && printed.author() != PrintedName.Author.US_UNVERIFIED) {
      json.writeStringField("printed", printed.name());
      number(json, "printedOffset", printed.offset() < 0 ? null : printed.offset());
    }
    Frame answer = frame.answer();
    if (answer != null) {
      FrameJson.writeAnswer(json, answer);
    }
    if (frame.unverified()) {
      json.writeBooleanField("unverified", true);
    }
  }

  private static void writeModule(JsonGenerator json, ModuleReport module) throws IOException {
    json.writeStartObject();
    json.writeStringField("name", module.module().name());
    text(json, "path", module.path());
    text(json, "identity", module.identity() == null ? null : module.identity().hex());
    text(json, "file", module.file());
    text(json, "match", module.match() == null ? null : module.match().toString());
    json.writeStringField("status", module.status().toString());
    text(json, "reason", module.reason());
    text(json, "advice", module.advice());
    json.writeEndObject();
  }

  private static void number(JsonGenerator json, String name, @Nullable Long value)
      throws IOException {
    if (value != null) {
      json.writeNumberField(name, value);
    }
  }

  private static void texts(JsonGenerator json, String name, List<String> values)
      throws IOException {
    if (!values.isEmpty()) {
      json.writeArrayFieldStart(name);
      for (String value : values) {
        json.writeString(value);
      }
      json.writeEndArray();
    }
  }
}
