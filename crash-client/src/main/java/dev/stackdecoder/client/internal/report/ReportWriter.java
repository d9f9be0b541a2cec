package dev.stackdecoder.client.internal.report;

import dev.stackdecoder.process.ProcessDecoder;
import dev.stackdecoder.report.internal.scrub.Scrubber;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts the sections in HotSpot's order, and scrubs the result. */
public final class ReportWriter {
  private final Page page = new Page();
  private final Cause cause;
  private final @Nullable ProcessDecoder given;
  private @Nullable ProcessDecoder own;

  private ReportWriter(Cause cause, @Nullable ProcessDecoder given) {
    this.cause = cause;
    this.given = given;
  }

  public static String write(Cause cause, @Nullable ProcessDecoder decoder) {
    ReportWriter writer = new ReportWriter(cause, decoder);
    try {
      writer.writeSections();
    } finally {
      if (writer.own != null) {
        writer.own.close();
      }
    }
    return Scrubber.scrub(writer.page.toString(), Scrubber.Dumps.KEEP, settings());
  }

  private void writeSections() {
    CurrentThread thread = new CurrentThread(page, cause);
    page.line("#");
    page.line("# An error was reported by a running Java application:");
    page.line("#");
    page.attempt("the cause", this::writeCause);
    page.line("#");
    page.attempt("the version", () -> SystemSections.version(page));
    page.attempt("the problematic frame", () -> thread.problematicFrame(decoder()));
    page.line("#");
    page.line("");
    page.banner("T H R E A D");
    page.paragraph("the current thread", thread::heading);
    page.paragraph("native frames", () -> thread.nativeFrames(decoder()));
    page.paragraph("Java frames", thread::javaFrames);
    page.banner("P R O C E S S");
    page.attempt("the exception's causes", thread::causes);
    page.paragraph("all threads", () -> AllThreads.write(page));
    page.paragraph("the heap", () -> SystemSections.heap(page));
    page.paragraph("dynamic libraries", () -> Libraries.write(page));
    page.paragraph("VM arguments", () -> SystemSections.arguments(page));
    page.banner("S Y S T E M");
    page.paragraph("the system", () -> SystemSections.system(page));
    page.line("END.");
  }

  private void writeCause() {
    Throwable thrown = cause.thrown();
    Long address = cause.address();
    page.line(
        "#  Reported Error ("
            + (thrown == null ? "" : thrown.getClass().getName())
            + ")"
            + (address == null ? "" : String.format(Locale.ROOT, " at pc=0x%016x", address))
            + ", pid="
            + ProcessHandle.current().pid());
    String message = thrown != null ? thrown.getMessage() : cause.message();
    if (message != null) {
      page.line("#  Error: " + message);
    }
  }

  private ProcessDecoder decoder() {
    if (given != null) {
      return given;
    }
    own = own != null ? own : ProcessDecoder.open();
    return own;
  }

  private static Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>(System.getenv());
    for (String name : System.getProperties().stringPropertyNames()) {
      settings.put(name, System.getProperty(name, ""));
    }
    return settings;
  }
}
