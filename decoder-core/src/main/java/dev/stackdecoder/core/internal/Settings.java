package dev.stackdecoder.core.internal;

import dev.stackdecoder.core.internal.fetch.ServerSettings;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a symbolizer's builder collected. */
public record Settings(
    List<Path> symbols,
    ServerSettings servers,
    Path cacheDirectory,
    long cacheLimit,
    boolean demangle,
    boolean lines,
    @Nullable MeterRegistry registry) {

  /** {@code STACKDECODER_CACHE_DIR}, or a folder where the operating system keeps caches. */
  public static Path defaultCacheDirectory() {
    String home = System.getProperty("user.home");
    String system = System.getProperty("os.name");
    Path caches;
    if (system.startsWith("Windows")) {
      caches = fromEnvironment("LOCALAPPDATA", Path.of(home, "AppData", "Local"));
    } else if (system.startsWith("Mac")) {
      caches = Path.of(home, "Library", "Caches");
    } else {
      caches =
          fromEnvironment(
              "XDG_CACHE_HOME", fromEnvironment("HOME", Path.of(home)).resolve(".cache"));
    }
    return fromEnvironment("STACKDECODER_CACHE_DIR", caches.resolve("stackdecoder"));
  }

  private static Path fromEnvironment(String variable, Path unset) {
    String value = System.getenv(variable);
    return value == null || value.isEmpty() ? unset : Path.of(value);
  }
}
