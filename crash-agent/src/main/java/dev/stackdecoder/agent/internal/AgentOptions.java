package dev.stackdecoder.agent.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The settings of the agent and the uploader. Argument files keep their text, so its names stay.
 *
 * @param server null to keep reports in the spool
 * @param deadlineSeconds how long the uploader may keep a dying JVM alive
 */
public record AgentOptions(
    String spool,
    @Nullable String server,
    String app,
    @Nullable String appVersion,
    int deadlineSeconds,
    boolean catchAbort,
    boolean dropDumps) {
  public static final int DEFAULT_DEADLINE = 15;

  /**
   * Reads the result of {@link #text}.
   *
   * @throws IllegalArgumentException if it is malformed
   */
  public static AgentOptions parse(@Nullable String text) {
    Map<String, String> values = new HashMap<>();
    for (String option : String.valueOf(text).split(",", -1)) {
      String[] parts = option.split("=", 2);
      values.put(
          parts[0], parts.length < 2 ? "" : URLDecoder.decode(parts[1].replace('~', '%'), UTF_8));
    }
    String spool = values.get("spool");
    if (spool == null) {
      throw new IllegalArgumentException("no spool is set; use stackdecoder jvm-options");
    }
    String deadline = values.get("deadline");
    return new AgentOptions(
        spool,
        values.get("server"),
        values.getOrDefault("app", "default"),
        values.get("app-version"),
        deadline == null ? DEFAULT_DEADLINE : Integer.parseInt(deadline),
        values.containsKey("catch-abort"),
        values.containsKey("drop-dumps"));
  }

  /** One word with nothing in it that HotSpot or a shell would interpret between quotes. */
  public String text() {
    return "spool="
        + encode(spool)
        + (server == null ? "" : ",server=" + encode(server))
        + (",app=" + encode(app))
        + (appVersion == null ? "" : ",app-version=" + encode(appVersion))
        + (",deadline=" + deadlineSeconds)
        + (catchAbort ? ",catch-abort" : "")
        + (dropDumps ? ",drop-dumps" : "");
  }

  public SpoolLayout layout() {
    return new SpoolLayout(Path.of(spool));
  }

  /** URL encoding with a tilde, since HotSpot and cmd.exe both expand a percent sign. */
  private static String encode(String value) {
    return URLEncoder.encode(value, UTF_8)
        .replace("%2F", "/")
        .replace("%3A", ":")
        .replace('%', '~');
  }
}
