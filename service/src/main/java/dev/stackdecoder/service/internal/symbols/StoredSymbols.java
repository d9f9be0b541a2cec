package dev.stackdecoder.service.internal.symbols;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.stackdecoder.Identity;
import dev.stackdecoder.core.internal.Engine;
import dev.stackdecoder.core.internal.FileStore;
import dev.stackdecoder.core.internal.ModuleDecoder;
import dev.stackdecoder.core.internal.ModuleFile;
import dev.stackdecoder.core.internal.ModuleQuery;
import dev.stackdecoder.core.internal.match.Evidence;
import dev.stackdecoder.service.internal.store.Store;
import dev.stackdecoder.service.internal.store.SymbolFile;
import dev.stackdecoder.spi.Image;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Answers the engine's questions from the database, so an upload counts as soon as it is stored.
 */
public final class StoredSymbols implements FileStore {
  /** Bounds the work for a log that gives neither a module's name nor its size. */
  private static final int MOST_GUESSES = 500;

  private static final int MOST_RECENT = 256;

  private final Store store;
  private final Engine engine;
  private final AtomicInteger supplements = new AtomicInteger();

  /** Spares a busy module the database. An upload to another node counts after this time. */
  private final Cache<Asked, ModuleDecoder> recent =
      Caffeine.newBuilder()
          .maximumSize(MOST_RECENT)
          .expireAfterWrite(Duration.ofSeconds(1))
          .build();

  private record Asked(String debugId, long additions) {}

  public StoredSymbols(Store store, Engine engine) {
    this.store = store;
    this.engine = engine;
  }

  /** Has the engine look again for supplements that it missed, if one has come since. */
  public void refresh() {
    int count = store.symbols().count(LookupKeys.SUPPLEMENT);
    if (supplements.get() != count) {
      engine.forgetModules();
      supplements.set(count);
    }
  }

  @Override
  public List<Path> find(ModuleQuery query) {
    Identity identity = query.identity();
    List<SymbolFile> files = new ArrayList<>();
    if (identity != null) {
      files.addAll(withIdentity(identity));
    }
    // A namesake with another identity only serves to tell that the wrong build was uploaded.
    if (files.stream().noneMatch(SymbolFile::hasCode)) {
      files.addAll(store.symbols().withKeys(query.names().stream().map(LookupKeys::name).toList()));
    }
    Evidence evidence = query.evidence();
    if (query.anyName() && evidence != null) {
      long size = evidence.imageSize();
      for (Evidence.Mapped mapping : evidence.mappings()) {
        size = Math.max(size, mapping.executable() ? mapping.end() - mapping.start() : 0);
      }
      store.symbols().withKeys(LookupKeys.layout(evidence.formats(), size)).stream()
          .limit(MOST_GUESSES)
          .forEach(files::add);
    }
    return local(files);
  }

  @Override
  public List<Path> withCrc(int crc) {
    return local(store.symbols().withKeys(List.of(LookupKeys.crc(crc))));
  }

  @Override
  public List<Path> jarsWith(Set<String> classNames) {
    return local(
        store
            .symbols()
            .withKeys(classNames.stream().map(LookupKeys::packageOf).distinct().toList()));
  }

  public List<SymbolFile> withIdentity(Identity identity) {
    return store.symbols().withKeys(List.of(LookupKeys.identity(identity)));
  }

  /** The decoder of a module that is named as Breakpad names it. */
  public @Nullable ModuleDecoder byDebugId(String name, String debugId) {
    Asked asked = new Asked(debugId, store.symbols().additions());
    ModuleDecoder decoder = recent.getIfPresent(asked);
    if (decoder == null) {
      refresh();
      decoder = open(name, debugId);
      if (decoder != null) {
        recent.put(asked, decoder);
      }
    }
    return decoder;
  }

  private @Nullable ModuleDecoder open(String name, String debugId) {
    String key = LookupKeys.debugId(debugId);
    List<ModuleFile> images = new ArrayList<>();
    for (Path path : local(store.symbols().withKeys(List.of(key)))) {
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
      images.addAll(engine.sources().served(identity, name, new ArrayList<>()));
    }
    if (images.stream().map(file -> file.image().identity()).distinct().count() != 1) {
      return null;
    }
    // A binary finds its own debug file, and knows where its functions end.
    images.sort(Comparator.comparing(file -> !file.has(Image.Content.CODE)));
    return engine.decoder(images.get(0));
  }

  public Path local(SymbolFile file) {
    try {
      return store.blobs().file(requireNonNull(file.blobKey()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<Path> local(List<SymbolFile> files) {
    return files.stream()
        .filter(file -> file.blobKey() != null)
        .distinct()
        .map(this::local)
        .toList();
  }
}
