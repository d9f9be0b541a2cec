package dev.stackdecoder.client.internal.spool;

import dev.stackdecoder.client.internal.upload.Answer;
import dev.stackdecoder.client.internal.upload.ServiceClient;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Takes a spool's reports to the service. */
public final class Courier {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  /** The report is at fault. With any other refusal, such as of the token, it may pass later. */
  private static final Set<Integer> HOPELESS = Set.of(400, 413, 415, 422);

  /**
   * Refusals that must not hold up the other reports: this one may trip the service, be too large
   * for a proxy, or belong to an application that the service has no room for.
   */
  private static final Set<Integer> PARTICULAR = Set.of(413, 500, 507);

  private final Spool spool;
  private final @Nullable String server;
  private final Consumer<String> notes;
  private @Nullable ServiceClient client;
  private String keptKey = "";

  /** Without a server it sends nothing. */
  public Courier(Spool spool, @Nullable String server, Consumer<String> notes) {
    this.spool = spool;
    this.server = server;
    this.notes = notes;
  }

  /**
   * Sends what waits, unless the service has asked for a pause.
   *
   * @throws IOException if something is left for a later try
   */
  public void deliverAll() throws IOException {
    if (server == null || spool.layout.isPaused()) {
      return;
    }
    IOException failure = null;
    for (Path file : spool.waiting()) {
      Parcel parcel =
          file.endsWith(keptKey + ".zip") || !spool.layout.isBeingSent(file) ? open(file) : null;
      Answer answer = parcel == null ? null : send(parcel);
      if (answer == null) {
        continue;
      }
      if (answer.isStored() || isHopeless(answer)) {
        Files.deleteIfExists(file);
        continue;
      }
      failure = new IOException(answer.problem());
      if (answer.retryAfter() != null) {
        spool.pause(answer.retryAfter());
      }
      if (!PARTICULAR.contains(answer.status()) || answer.retryAfter() != null) {
        break;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  /** A proxy's refusal is a matter of its settings: nginx answers 400 to http:// on a TLS port. */
  private static boolean isHopeless(Answer answer) {
    return HOPELESS.contains(answer.status()) && answer.isProblemDocument();
  }

  private @Nullable Parcel open(Path file) throws IOException {
    try {
      return Parcel.read(file);
    } catch (ZipException e) {
      notes.accept("dropped " + file + ", which is damaged: " + e.getMessage());
      Files.deleteIfExists(file);
    } catch (IOException e) {
      // Another JVM has sent it.
    }
    return null;
  }

  /** Spools a death. With a full or read-only spool, the service is the only place left. */
  public void keep(Parcel parcel) throws IOException {
    keptKey = parcel.key();
    try {
      spool.addDeath(parcel);
    } catch (IOException e) {
      Answer answer = send(parcel);
      if (answer == null || !answer.isStored()) {
        throw e;
      }
    }
  }

  /** One try; null without a server. */
  private @Nullable Answer send(Parcel parcel) throws IOException {
    if (server == null) {
      return null;
    }
    if (client == null) {
      client = ServiceClient.forFewCrashes(URI.create(server));
    }
    Answer answer =
        client.sendCrash(parcel.app(), parcel.appVersion(), parcel.key(), parcel.crash(), TIMEOUT);
    if (answer.isStored()) {
      notes.accept("sent " + client.pageOf(String.valueOf(answer.fields().get("id"))));
    } else if (isHopeless(answer)) {
      notes.accept("dropped a report: " + answer.problem());
    }
    return answer;
  }
}
