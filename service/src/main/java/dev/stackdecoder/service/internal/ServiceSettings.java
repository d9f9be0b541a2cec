package dev.stackdecoder.service.internal;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a node is run. The fields start at their defaults, and are not changed after the start. */
public final class ServiceSettings {
  /** Holds the caches, and whichever of the two stores is not somewhere else. */
  public final Path data;

  public String bind = "127.0.0.1";
  public int port = 8080;
  public @Nullable String database;
  public @Nullable URI blobs;
  public @Nullable URI s3Endpoint;
  public @Nullable String adminToken;
  public @Nullable String uploadToken;
  public List<URI> symbolServers = new ArrayList<>();
  public @Nullable URI webhook;

  /** Where people reach the service, for the links in notifications. */
  public @Nullable URI publicUrl;

  /** How long a report is kept; null for ever. */
  public @Nullable Duration retention;

  public boolean dropDumps;
  public int workers = Math.max(2, Runtime.getRuntime().availableProcessors() / 2);
  public long cacheBytes = 4L << 30;
  public int maxLogBytes = (int) Math.min(64 << 20, affordableLogBytes());
  public long maxSymbolBytes = 8L << 30;
  public int maxFrames = 100_000;

  /** For each application; 0 for no limit. */
  public int reportsPerMinute = 1000;

  public ServiceSettings(Path data) {
    this.data = data.toAbsolutePath();
  }

  /** How much log this heap can hold: a log is there several times over while it is scrubbed. */
  public static long affordableLogBytes() {
    return Runtime.getRuntime().maxMemory() / 16;
  }
}
