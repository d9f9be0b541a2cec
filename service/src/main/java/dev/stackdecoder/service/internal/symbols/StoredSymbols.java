package dev.stackdecoder.service.internal.symbols;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.stackdecoder.Identity;
import dev.stackdecoder.core.internal.Engine;
import dev.stackdecoder.core.internal.ModuleDecoder;
import dev.stackdecoder.core.internal.ModuleFile;
import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.report.internal.resolve.ModuleReport;
import dev.stackdecoder.service.internal.store.Store;
import dev.stackdecoder.service.internal.store.SymbolFile;
import dev.stackdecoder.spi.Image;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds stored symbols by build id or debug id, and keeps the engine up to date with them. */
public final class StoredSymbols {

  private static final int MAX_RECENT = 256;

  private final Store store;
  private final StoredFiles files;
  private final Engine engine;
  private volatile @Nullable Generation generation;

  /**
   * Saves database queries for a module in demand. Another node's upload is seen within a second.
   */
  private final Cache<CacheKey, StoredModule> recent =
      Caffeine.newBuilder().maximumSize(MAX_RECENT).expireAfterWrite(Duration.ofSeconds(1)).build();

  private record CacheKey(String debugId, long changes) {}

  /** While this stays the same, the engine may keep the debug files that it has found. */
  private record Generation(int supplements, long deletions, Instant hour) {}

  /**
   * A module that was asked for by its debug id.
   *
   * @param binary null unless the binary itself is stored
   */
  public record StoredModule(ModuleDecoder decoder, @Nullable SymbolFile binary) {
    /** The binary's name. Only on Windows does a request have another, that of the PDB. */
    public String name(String debugName) {
      return binary != null && binary.format().equals("pe") ? binary.name() : debugName;
    }
  }

  public StoredSymbols(Store store, Engine engine) {
    this.store = store;
    this.files = new StoredFiles(store);
    this.engine = engine;
  }

  /**
   * Has the engine look for debug files again when a supplement has come or a file has gone. It
   * does so each hour too, because only a lookup keeps a file from expiring.
   */
  public void refresh() {
    Generation now =
        new Generation(
            store.symbols().count(LookupKeys.SUPPLEMENT),
            store.symbols().deletions(),
            Instant.now().truncatedTo(ChronoUnit.HOURS));
    if (!now.equals(generation)) {
      engine.forgetModules();
      generation = now;
    }
  }

  /** Keeps the file that a module was matched to from expiring. */
  public void markUsed(ModuleReport module) {
    if (module.check() != null && module.build() != null) {
      files.used(List.of(LookupKeys.identity(module.build())));
    } else if (module.check() != null && module.file() != null) {
      // The blob's name may have been made safe, so the log's name for it counts too.
      files.used(
          List.of(
              LookupKeys.name(FrameText.fileName(module.file())), LookupKeys.name(module.name())));
    }
  }

  public List<SymbolFile> withIdentity(Identity identity) {
    return files.used(List.of(LookupKeys.identity(identity)));
  }

  /** A module that is named as Breakpad names it. */
  public @Nullable StoredModule byDebugId(String name, String debugId) {
    CacheKey key = new CacheKey(debugId, store.symbols().changes());
    StoredModule found = recent.getIfPresent(key);
    if (found == null) {
      refresh();
      found = open(name, debugId);
      if (found != null) {
        recent.put(key, found);
      }
    }
    return found;
  }

  private @Nullable StoredModule open(String name, String debugId) {
    String key = LookupKeys.debugId(debugId);
    List<SymbolFile> stored = files.used(List.of(key));
    List<ModuleFile> images = new ArrayList<>();
    for (Path path : files.local(stored)) {
      images.addAll(engine.images(path));
    }
    images.removeIf(
        file -> file.image().contents().isEmpty() || !LookupKeys.of(file.image()).contains(key));
    if (images.isEmpty() && debugId.matches("\\p{XDigit}{33,40}")) {
      // A server needs the whole of a build id, so only the other kinds can be asked for.
      Identity identity =
          name.toLowerCase(Locale.ROOT).endsWith(".pdb")
              ? Identity.of("pdb", debugId)
              : Identity.of("uuid", debugId.substring(0, 32));
      Stream.ofNullable(engine.sources().identified(identity, name)).forEach(images::add);
    }
    if (images.stream().map(file -> file.image().identity()).distinct().count() != 1) {
      return null;
    }
    // A binary finds its own debug file, and knows where its functions end.
    images.sort(Comparator.comparing(file -> !file.has(Image.Content.CODE)));
    return new StoredModule(
        engine.decoder(images.get(0)),
        stored.stream().filter(SymbolFile::hasCode).findFirst().orElse(null));
  }
}
