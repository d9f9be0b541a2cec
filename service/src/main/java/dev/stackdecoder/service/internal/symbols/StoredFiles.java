package dev.stackdecoder.service.internal.symbols;

import dev.stackdecoder.core.internal.FileQuery;
import dev.stackdecoder.core.internal.Source;
import dev.stackdecoder.core.internal.Source.Claim;
import dev.stackdecoder.core.internal.match.Evidence;
import dev.stackdecoder.service.internal.store.Store;
import dev.stackdecoder.service.internal.store.SymbolFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds files through the database, so an upload counts as soon as it is stored. */
public final class StoredFiles implements Source {
  /** Bounds the work for a log that gives neither a module's name nor its size. */
  private static final int MAX_GUESSES = 500;

  private final Store store;

  public StoredFiles(Store store) {
    this.store = store;
  }

  @Override
  public boolean find(FileQuery query, Search search) {
    List<String> keys = new ArrayList<>();
    if (query.identity() != null) {
      keys.add(LookupKeys.identity(query.identity()));
    }
    query.crc().ifPresent(crc -> keys.add(LookupKeys.crc(crc)));
    List<SymbolFile> files = new ArrayList<>(used(keys));
    // Without a match by identity, files are tried by name. One of another build explains the
    // refusal.
    if (!query.debugFile() && files.stream().noneMatch(SymbolFile::hasCode)) {
      files.addAll(store.symbols().withKeys(query.names().stream().map(LookupKeys::name).toList()));
    }
    Evidence content = query.content();
    return search.offerAll(local(files), Claim.IDENTITY)
        || (content != null && search.offerAll(local(ofSize(content)), Claim.CONTENT));
  }

  private List<SymbolFile> ofSize(Evidence evidence) {
    long size = evidence.imageSize();
    for (Evidence.Mapped mapping : evidence.mappings()) {
      size = Math.max(size, mapping.executable() ? mapping.end() - mapping.start() : 0);
    }
    return store.symbols().withKeys(LookupKeys.layout(evidence.os(), size)).stream()
        .limit(MAX_GUESSES)
        .toList();
  }

  @Override
  public List<String> places(FileQuery query, boolean showPaths) {
    return List.of("among the stored symbols");
  }

  @Override
  public List<Path> classRoots(Set<String> classNames) {
    return local(used(classNames.stream().map(LookupKeys::packageOf).distinct().toList()));
  }

  /**
   * The files with these keys, which are kept from expiring. Mere candidates by name or size are
   * not.
   */
  List<SymbolFile> used(List<String> keys) {
    List<SymbolFile> files = store.symbols().withKeys(keys);
    files.forEach(file -> store.symbols().markUsed(file.sha256()));
    return files;
  }

  List<Path> local(List<SymbolFile> files) {
    List<Path> paths = new ArrayList<>();
    try {
      for (SymbolFile file : new LinkedHashSet<>(files)) {
        Path path = file.blobKey() == null ? null : store.symbols().local(file);
        if (path != null) {
          paths.add(path);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return paths;
  }
}
