package dev.stackdecoder.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.client.internal.upload.Answer;
import dev.stackdecoder.client.internal.upload.Retries;
import dev.stackdecoder.client.internal.upload.ServiceClient;
import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.report.internal.parse.LogParser;
import dev.stackdecoder.report.internal.parse.ParsedLog;
import dev.stackdecoder.report.internal.scrub.Scrubber;
import dev.stackdecoder.report.internal.sentry.SentryDsn;
import dev.stackdecoder.report.internal.sentry.SentryEvent;
import dev.stackdecoder.report.internal.upload.CrashContext;
import dev.stackdecoder.report.internal.upload.Submission;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "upload",
    description = {
      "Scrub crash logs and send them to the service, or decode them and send them to Sentry.",
      "The token comes from STACKDECODER_TOKEN."
    })
final class UploadCommand implements Callable<Integer> {
  private static final Duration TIMEOUT = Duration.ofMinutes(5);

  @Spec CommandSpec spec;

  @Parameters(
      arity = "1..*",
      paramLabel = "LOG",
      description = "A crash log, plain or gzip, or - for standard input.")
  List<String> logs = new ArrayList<>();

  @Option(names = "--server", paramLabel = "URL", description = "The crash service.")
  @Nullable URI server;

  @Option(
      names = "--sentry-dsn",
      paramLabel = "DSN",
      description = "Decode each log here, and send it to this Sentry project. Needs no --server.")
  @Nullable String sentryDsn;

  @Option(
      names = "--symbols",
      paramLabel = "PATH-OR-URL",
      description = "With --sentry-dsn: where to look for binaries and debug files. Repeatable.")
  List<String> symbols = new ArrayList<>();

  @Option(
      names = "--cache-dir",
      paramLabel = "DIR",
      description = "With --sentry-dsn: where indexes are kept.")
  @Nullable Path cacheDirectory;

  @Mixin SubmissionOptions submission;

  @Option(names = "--dry-run", description = "Print what would be sent, and send nothing.")
  boolean dryRun;

  @Option(names = "--json", description = "Print JSON, one line for each log.")
  boolean json;

  private final Streams streams;

  UploadCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    boolean toService = server != null || sentryDsn == null;
    ServiceClient client = dryRun || !toService ? null : Uploads.client(spec, server);
    int status = 0;
    try (SentryUpload sentry = sentry()) {
      for (String name : logs) {
        try {
          ParsedLog log =
              name.equals("-")
                  ? LogParser.parse("standard input", streams.in())
                  : LogParser.parse(Path.of(name));
          Submission crash = scrub(log);
          Path folder = name.equals("-") ? null : Path.of(name).resolveSibling("");
          SentryEvent event = sentry == null ? null : sentry.decode(crash, log.crash(), folder);
          if (dryRun) {
            if (toService) {
              streams.out().write(crash.log());
            }
            if (event != null) {
              streams.out().write(event.envelope());
            }
          } else {
            Answer answer = client == null ? null : send(client, name, crash);
            if (sentry != null && event != null) {
              sentry.send(name, event);
            }
            print(name, client, answer, event);
          }
        } catch (UnreadableFileException e) {
          streams.warn(String.valueOf(e.getMessage()));
          status = Main.FAILED;
        }
        streams.out().flush();
      }
    }
    return status;
  }

  private @Nullable SentryUpload sentry() {
    if (sentryDsn == null) {
      if (!symbols.isEmpty() || cacheDirectory != null) {
        throw new ParameterException(
            spec.commandLine(),
            "--symbols and --cache-dir need --sentry-dsn; the service gets files by symbols upload");
      }
      return null;
    }
    SentryDsn dsn = Uploads.sentryDsn(spec, sentryDsn);
    SymbolOptions options = new SymbolOptions();
    options.symbols = symbols;
    options.cacheDirectory = cacheDirectory;
    return new SentryUpload(dsn, options.engine(streams), submission.app, submission.appVersion);
  }

  private Submission scrub(ParsedLog log) {
    return Submission.scrubbed(
        Scrubber.of(log),
        CrashContext.NONE.withTags(submission.tags()),
        submission.dropDumps ? Scrubber.Dumps.DROP : Scrubber.Dumps.KEEP);
  }

  private Answer send(ServiceClient client, String name, Submission crash)
      throws IOException, InterruptedException {
    Answer answer =
        Retries.send(
            () -> client.sendCrash(submission.app, submission.appVersion, null, crash, TIMEOUT));
    if (!answer.isStored()) {
      throw new UnreadableFileException(name, answer.problem());
    }
    return answer;
  }

  private void print(
      String name,
      @Nullable ServiceClient client,
      @Nullable Answer answer,
      @Nullable SentryEvent event)
      throws IOException {
    String id = answer == null ? null : requireNonNull(answer.fields().get("id"));
    String url = client == null || id == null ? null : client.pageOf(id);
    boolean duplicate = answer != null && answer.status() == 200;
    if (json) {
      try (JsonGenerator line = streams.json()) {
        line.writeStartObject();
        line.writeStringField("file", name);
        if (url != null) {
          line.writeStringField("id", id);
          line.writeStringField("url", url);
          line.writeBooleanField("duplicate", duplicate);
        }
        if (event != null) {
          line.writeStringField("sentryEventId", event.id());
        }
        line.writeEndObject();
        line.writeRaw('\n');
      }
      return;
    }
    if (url != null) {
      streams.println(
          FrameText.printable(name) + ": " + (duplicate ? "already there as " : "") + url);
    }
    if (event != null) {
      streams.println(FrameText.printable(name) + ": Sentry event " + event.id());
    }
  }
}
