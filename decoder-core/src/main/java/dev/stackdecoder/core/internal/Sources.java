package dev.stackdecoder.core.internal;

import dev.stackdecoder.Identity;
import dev.stackdecoder.core.internal.fetch.FolderCache;
import dev.stackdecoder.core.internal.fetch.SymbolServers;
import dev.stackdecoder.spi.Image;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where files come from, cheapest first: the symbol paths, the archives in them, and servers.
 * Methods that take {@code problems} add a line for each archive or server that failed.
 */
public final class Sources {
  final Backends backends;
  final Catalog loose;
  final Packed packed;
  private final Settings settings;
  private final FolderCache fetched;
  private @Nullable SymbolServers servers;
  private volatile @Nullable FileStore store;

  Sources(Settings settings, Backends backends) {
    this.settings = settings;
    this.backends = backends;
    this.loose = new Catalog(settings.symbols(), backends);
    this.fetched =
        new FolderCache(settings.cacheDirectory().resolve("files"), settings.cacheLimit());
    this.packed = new Packed(loose, backends, fetched);
  }

  /** Has a store answer in place of the symbol paths. */
  public void use(FileStore files) {
    store = files;
  }

  public @Nullable FileStore store() {
    return store;
  }

  /** Whether a file that starts so is of a format that some back end reads. */
  public boolean recognises(byte[] head) {
    return backends.recognises(head);
  }

  /** Candidates that lie in the symbol paths as files of their own. None is checked yet. */
  List<ModuleFile> loose(ModuleQuery query) {
    FileStore stored = store;
    return stored == null ? candidates(loose, query) : open(stored.find(query));
  }

  /** Candidates inside the archives in the symbol paths, and inside some further archives. */
  public List<ModuleFile> packed(
      ModuleQuery query, List<Path> archives, Collection<String> problems) {
    List<ModuleFile> files = candidates(packed.in(archives, problems), query);
    files.addAll(candidates(packed.inSymbolPaths(problems), query));
    return files;
  }

  /** Candidates inside the archives that are symbol paths themselves. */
  public List<ModuleFile> inNamedArchives(ModuleQuery query, Collection<String> problems) {
    return candidates(packed.in(settings.symbols(), problems), query);
  }

  /** A module's binary from a server, or failing that its debug file. */
  public List<ModuleFile> served(Identity identity, String name, Collection<String> problems) {
    ModuleFile file = download(identity, name, false, image -> true, problems);
    file = file != null ? file : download(identity, name, true, image -> true, problems);
    return file == null ? List.of() : List.of(file);
  }

  boolean hasServers() {
    return !settings.servers().servers().isEmpty();
  }

  @Nullable ModuleFile download(
      Identity identity,
      String name,
      boolean debugFile,
      Predicate<Image> test,
      Collection<String> problems) {
    if (!hasServers()) {
      return null;
    }
    SymbolServers.Request request =
        new SymbolServers.Request(
            identity, name, debugFile, path -> isUsable(identified(path, identity), debugFile));
    Path path = servers().fetch(request, problems);
    if (path == null) {
      return null;
    }
    backends.nameOrigin(path, "a symbol server/" + name);
    ModuleFile file = identified(path, identity);
    return file != null && test.test(file.image()) ? file : null;
  }

  /** A stripped binary has the right identity too, and would hide the debug file for good. */
  private static boolean isUsable(@Nullable ModuleFile file, boolean asDebugFile) {
    return file != null
        && (asDebugFile
            ? !file.has(Image.Content.CODE)
                || file.has(Image.Content.DEBUG_INFO)
                || file.has(Image.Content.SYMBOLS)
            : file.has(Image.Content.CODE));
  }

  private @Nullable ModuleFile identified(Path path, Identity identity) {
    return backends.openIfReadable(path).stream()
        .filter(file -> identity.equals(file.image().identity()))
        .findFirst()
        .orElse(null);
  }

  private synchronized SymbolServers servers() {
    if (servers == null) {
      servers = new SymbolServers(settings.servers(), fetched);
    }
    return servers;
  }

  private List<ModuleFile> candidates(Catalog catalog, ModuleQuery query) {
    Set<Path> paths = new LinkedHashSet<>();
    for (String name : query.names()) {
      paths.addAll(catalog.named(name));
    }
    if (query.identity() != null) {
      paths.addAll(catalog.identified(query.identity()));
    }
    if (query.anyName()) {
      paths.addAll(catalog.withCode());
    }
    return open(paths);
  }

  private List<ModuleFile> open(Collection<Path> paths) {
    List<ModuleFile> files = new ArrayList<>();
    for (Path path : paths) {
      files.addAll(backends.openIfReadable(path));
    }
    return files;
  }

  void close() {
    backends.close();
    fetched.close();
  }
}
