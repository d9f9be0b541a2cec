package dev.stackdecoder.client.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.stackdecoder.agent.internal.AgentOptions;
import dev.stackdecoder.agent.internal.Run;
import dev.stackdecoder.agent.internal.SpoolLayout;
import dev.stackdecoder.client.internal.agent.Entries;
import dev.stackdecoder.client.internal.spool.Courier;
import dev.stackdecoder.client.internal.spool.Parcel;
import dev.stackdecoder.client.internal.spool.Spool;
import dev.stackdecoder.core.Symbolizer;
import dev.stackdecoder.internal.Remedy;
import dev.stackdecoder.report.internal.explain.Summary;
import dev.stackdecoder.report.internal.model.Crash;
import dev.stackdecoder.report.internal.parse.LogParser;
import dev.stackdecoder.report.internal.parse.ParsedLog;
import dev.stackdecoder.report.internal.resolve.ResolveOptions;
import dev.stackdecoder.report.internal.resolve.ResolvedReport;
import dev.stackdecoder.report.internal.resolve.Resolver;
import dev.stackdecoder.report.internal.scrub.Scrubber;
import dev.stackdecoder.report.internal.upload.CrashContext;
import dev.stackdecoder.report.internal.upload.Submission;
import dev.stackdecoder.report.internal.upload.UncleanEnd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Takes a supervised death to the service or, without one, explains it on standard error. */
final class Delivery {
  private final RunOptions options;
  private final AgentOptions reporting;
  private final Run run;
  private final Spool spool;
  private final Courier courier;
  private boolean hasTried;

  Delivery(RunOptions options, Run run) {
    this.options = options;
    this.reporting = options.reporting();
    this.run = run;
    this.spool = new Spool(reporting.layout());
    this.courier = new Courier(spool, reporting.server(), Entries::note);
  }

  void deliver(Death.Report report) throws IOException {
    if (reporting.server() == null) {
      show(report.text(), report.context());
    }
    if (reporting.server() != null || !options.temporarySpool()) {
      courier.keep(
          new Parcel(
              run.id(),
              reporting.app(),
              reporting.appVersion(),
              Entries.scrubbed(report.text(), report.context(), reporting)));
      // From here on, no later start must report this run again.
      Files.deleteIfExists(run.file(Run.FACTS));
      if (report.found() != null) {
        report.found().discard();
      }
      send();
    }
  }

  /** Explains the death that the uploader has put into the spool. */
  void showSpooled() throws IOException {
    hasTried = true;
    Path file = reporting.layout().reports().resolve(run.id() + ".zip");
    if (reporting.server() == null) {
      Submission crash = Parcel.read(file).crash();
      show(crash.log(), crash.context());
      if (options.temporarySpool()) {
        Files.delete(file);
      }
    }
  }

  /** A temporary spool has no next start that would send them. */
  void sendLiveReports() {
    if (!hasTried && !SpoolLayout.list(reporting.layout().reports()).isEmpty()) {
      send();
    }
  }

  private void send() {
    hasTried = true;
    try {
      courier.deliverAll();
    } catch (IOException e) {
      Entries.note("reports stay in the spool: " + e.getMessage());
    }
  }

  private void show(byte[] text, CrashContext context) throws IOException {
    UncleanEnd end = context.uncleanEnd();
    ParsedLog log = end == null ? LogParser.parse("the report", text) : null;
    Crash crash = log != null ? context.applyTo(log) : requireNonNull(end).toCrash();
    try (Symbolizer symbolizer = Symbolizer.builder().build()) {
      ResolvedReport report =
          Resolver.resolve(symbolizer, crash, ResolveOptions.local(Path.of("")));
      System.err.writeBytes(
          ("\n" + Summary.of(report, Remedy::toString).text(List.of())).getBytes(UTF_8));
      System.err.flush();
    }
    if (log != null && log.isRecorded() && !crash.threads().isEmpty()) {
      save(text, crash.pid());
    }
  }

  /** The summary has one thread. The others go where HotSpot would have put its log. */
  private static void save(byte[] text, long pid) {
    Path file = Path.of("hs_err_pid" + pid + ".log");
    try {
      Files.write(
          file,
          Scrubber.of("the report", text).log(Scrubber.Dumps.KEEP),
          StandardOpenOption.CREATE_NEW);
      Entries.note("all threads are in " + file);
    } catch (IOException e) {
      Entries.note("the other threads cannot be saved: " + e);
    }
  }
}
