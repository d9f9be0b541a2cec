package dev.stackdecoder.service.internal.work;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackdecoder.core.internal.Engine;
import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.report.internal.explain.CallSite;
import dev.stackdecoder.report.internal.explain.Signature;
import dev.stackdecoder.report.internal.explain.Summary;
import dev.stackdecoder.report.internal.json.ReportJson;
import dev.stackdecoder.report.internal.model.Platform;
import dev.stackdecoder.report.internal.parse.LogParser;
import dev.stackdecoder.report.internal.resolve.ResolveOptions;
import dev.stackdecoder.report.internal.resolve.ResolvedReport;
import dev.stackdecoder.report.internal.resolve.Resolver;
import dev.stackdecoder.report.internal.text.ReportText;
import dev.stackdecoder.report.internal.upload.ContextJson;
import dev.stackdecoder.report.internal.upload.CrashContext;
import dev.stackdecoder.report.internal.upload.UncleanEnd;
import dev.stackdecoder.service.internal.store.Decoded;
import dev.stackdecoder.service.internal.store.Report;
import dev.stackdecoder.service.internal.store.Reports;
import dev.stackdecoder.service.internal.store.Texts;
import dev.stackdecoder.service.internal.store.Wait;
import dev.stackdecoder.service.internal.symbols.StoredSymbols;
import dev.stackdecoder.service.internal.symbols.Waits;
import java.io.IOException;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Derives everything that is shown of a report from its stored log and context. */
public final class Decoding {
  private static final String UNCLEAN_END = "unclean-end";

  private final Reports reports;
  private final StoredSymbols symbols;
  private final Engine engine;

  public Decoding(Reports reports, StoredSymbols symbols, Engine engine) {
    this.reports = reports;
    this.symbols = symbols;
    this.engine = engine;
  }

  Decoded decode(Report report) throws IOException {
    CrashContext context = reports.context(report);
    UncleanEnd end = context.uncleanEnd();
    if (report.logKey() == null && end != null) {
      return decode(end, context);
    }
    ResolvedReport resolved = resolve(report, context);
    Platform platform = resolved.log().platform();
    CallSite site = CallSite.of(resolved);
    StringWriter text = new StringWriter();
    try (JsonGenerator json = Json.MAPPER.createGenerator(text)) {
      json.writeStartObject();
      ReportJson.writeFields(json, resolved);
      if (context.runId() != null) {
        json.writeStringField("runId", context.runId());
      }
      json.writeEndObject();
    }
    return new Decoded(
        "crash",
        Texts.column(Signature.of(resolved)),
        Texts.column(Summary.of(resolved).headline()),
        Texts.optionalColumn(site == null ? null : site.key()),
        Texts.optionalColumn(platform.version()),
        system(platform.os(), platform.arch()),
        text.toString().replace("give --symbols", "upload"),
        Waits.of(resolved));
  }

  private ResolvedReport resolve(Report report, CrashContext context) throws IOException {
    symbols.refresh();
    return Resolver.resolve(
        engine,
        LogParser.parse("the log", reports.log(report)),
        ResolveOptions.untrusted()
            .withIdentities(context.identities())
            .withUnwoundAddresses(context.unwoundAddresses()));
  }

  /** The log with its frames resolved, or as it is if it has not been decoded. */
  public byte[] text(Report report) throws IOException {
    CrashContext context = reports.context(report);
    if (report.logKey() == null && context.uncleanEnd() != null) {
      return summary(context.uncleanEnd()).getBytes(UTF_8);
    }
    return report.state().equals(Report.PROCESSED)
        ? ReportText.of(resolve(report, context))
        : reports.log(report);
  }

  private static Decoded decode(UncleanEnd end, CrashContext context) throws IOException {
    String signature = Texts.column(UNCLEAN_END + (end.cause() == null ? "" : " | " + end.cause()));
    ObjectNode json =
        Json.object().put("format", UNCLEAN_END).put("os", end.os()).put("arch", end.arch());
    json.putObject("runtime").put("name", end.runtimeName()).put("version", end.runtimeVersion());
    json.putObject("error").put("kind", UNCLEAN_END).put("name", end.cause());
    json.putArray("frames");
    json.putArray("modules");
    json.put("signature", signature).put("summary", summary(end)).put("truncated", false);
    json.put("runId", context.runId());
    json.set("uncleanEnd", Json.MAPPER.readTree(ContextJson.write(context)).get("uncleanEnd"));
    return new Decoded(
        UNCLEAN_END,
        signature,
        Texts.column(headline(end)),
        null,
        Texts.optionalColumn(end.runtimeVersion()),
        system(end.os(), end.arch()),
        Json.text(json),
        Wait.forNothing());
  }

  private static String headline(UncleanEnd end) {
    return "The JVM ended without a crash log"
        + (end.cause() == null ? "" : " (" + end.cause() + ")");
  }

  private static String summary(UncleanEnd end) {
    Map<String, @Nullable Object> facts = new LinkedHashMap<>();
    facts.put("Started", end.startedAt());
    facts.put("Last seen", end.lastSeenAt());
    facts.put("Runtime", end.runtimeName());
    facts.put("Version", end.runtimeVersion());
    facts.put("System", system(end.os(), end.arch()));
    facts.putAll(end.facts());
    StringBuilder text = new StringBuilder(FrameText.printable(headline(end))).append("\n\n");
    facts.forEach(
        (label, value) ->
            text.append(value == null ? "" : FrameText.printable(label + ": " + value) + "\n"));
    return text.toString();
  }

  private static @Nullable String system(@Nullable String os, @Nullable String arch) {
    return Texts.optionalColumn(
        (requireNonNullElse(os, "") + " " + requireNonNullElse(arch, "")).strip());
  }
}
