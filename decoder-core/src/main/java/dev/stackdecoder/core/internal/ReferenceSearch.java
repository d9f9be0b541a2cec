package dev.stackdecoder.core.internal;

import dev.stackdecoder.Identity;
import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.core.internal.fetch.SymbolKeys;
import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.spi.FileReference;
import dev.stackdecoder.spi.Image;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One search for the file that a module refers to: at the paths that it names, then by those names
 * in the symbol paths, then by identity there under any name; then the same in archives; then on
 * servers.
 */
final class ReferenceSearch {
  private static final Path SYSTEM_DEBUG_FOLDER = Path.of("/usr/lib/debug");

  private final Sources sources;
  private final List<ModuleFile> referrers;
  private final FileReference reference;
  private final Predicate<Image> test;

  /** The places that were tried. */
  final Set<Path> tried = new HashSet<>();

  /** Those of them that had a file. */
  final List<Path> examined = new ArrayList<>();

  /** Files that stand where the wanted one should, and why each is not it. */
  final List<String> refusals = new ArrayList<>();

  ReferenceSearch(
      Sources sources, List<ModuleFile> referrers, FileReference reference, Predicate<Image> test) {
    this.sources = sources;
    this.referrers = referrers;
    this.reference = reference;
    this.test = test;
  }

  @Nullable ModuleFile run() {
    FileStore store = sources.store();
    Set<String> names = new LinkedHashSet<>();
    for (ModuleFile referrer : referrers) {
      for (String pattern : reference.paths()) {
        String path = pattern.replace("{}", referrer.name());
        names.add(FrameText.fileName(path));
        ModuleFile found =
            path.isEmpty() || store != null ? null : first(places(referrer.path(), path), true);
        if (found != null) {
          return found;
        }
      }
    }
    Identity identity = reference.identity();
    String name = reference.paths().isEmpty() ? "" : FrameText.fileName(reference.paths().get(0));
    ModuleFile found = identity == null ? null : inStores(identity, name);
    found = found != null || store == null ? found : in(store);
    found = found != null ? found : in(sources.loose, names);
    found = found != null ? found : in(sources.packed.inSymbolPaths(refusals), names);
    return found != null || identity == null
        ? found
        : sources.download(identity, name, true, test, refusals);
  }

  /** A symbol store can be too large to list. */
  private @Nullable ModuleFile inStores(Identity identity, String name) {
    List<Path> places = new ArrayList<>();
    for (Path root : sources.loose.roots()) {
      for (String key : SymbolKeys.store(identity, name, true)) {
        add(places, root, key);
        add(places, root, key.substring(0, 2) + "/" + key);
      }
    }
    return first(places, true);
  }

  private @Nullable ModuleFile in(Catalog catalog, Set<String> names) {
    for (String name : names) {
      ModuleFile found = first(catalog.named(name), true);
      if (found != null) {
        return found;
      }
    }
    boolean recognisable = reference.identity() != null || reference.crc().isPresent();
    return recognisable ? first(catalog.identified(reference.identity()), false) : null;
  }

  private @Nullable ModuleFile in(FileStore store) {
    List<Path> paths =
        new ArrayList<>(store.find(new ModuleQuery(List.of(), reference.identity(), false)));
    reference.crc().ifPresent(crc -> paths.addAll(store.withCrc(crc)));
    return first(paths, false);
  }

  private List<Path> places(Path referrer, String path) {
    Set<Path> folders = new LinkedHashSet<>();
    folders.add(referrer.toAbsolutePath().getParent());
    try {
      folders.add(referrer.toRealPath().getParent());
    } catch (IOException e) {
      // It exists only in memory, so it has no other folder.
    }
    List<Path> debugFolders = new ArrayList<>(sources.loose.roots());
    debugFolders.add(SYSTEM_DEBUG_FOLDER);
    for (Path folder : folders.toArray(new Path[0])) {
      for (Path debugFolder : debugFolders) {
        folders.add(debugFolder);
        folders.add(debugFolder.resolve(folder.getRoot().relativize(folder)));
      }
    }
    List<Path> places = new ArrayList<>();
    // A path that starts with two slashes would make Windows connect to the host that it names.
    boolean remote = path.replace('\\', '/').startsWith("//");
    for (String form :
        remote ? List.of(FrameText.fileName(path)) : List.of(path, FrameText.fileName(path))) {
      for (Path folder : folders) {
        add(places, folder, form);
      }
    }
    return places;
  }

  private static void add(List<Path> places, Path folder, String path) {
    try {
      places.add(folder.resolve(path));
    } catch (InvalidPathException e) {
      // It is a path of another operating system, so no such file is here.
    }
  }

  private @Nullable ModuleFile first(List<Path> paths, boolean expectedThere) {
    for (Path path : paths) {
      if (!tried.add(path.toAbsolutePath()) || !Files.exists(path)) {
        continue;
      }
      examined.add(path);
      try {
        ModuleFile found = check(path, expectedThere);
        if (found != null) {
          return found;
        }
      } catch (UnreadableFileException e) {
        if (expectedThere) {
          refusals.add(String.valueOf(e.getMessage()));
        }
      }
    }
    return null;
  }

  private @Nullable ModuleFile check(Path path, boolean expectedThere) {
    String refusal = null;
    for (ModuleFile file : sources.backends.open(path)) {
      Identity wanted = reference.identity();
      Identity actual = file.image().identity();
      if (wanted != null
          && (actual != null || reference.crc().isEmpty())
          && !wanted.equals(actual)) {
        refusal =
            "it has "
                + (actual == null ? "no identity" : actual)
                + ", and "
                + wanted
                + " is wanted";
      } else if (test.test(file.image())) {
        if ((wanted != null && actual != null)
            || reference.crc().isEmpty()
            || reference.crc().getAsInt() == file.crc()) {
          return file;
        }
        refusal = "its checksum is not the one that " + referrers.get(0).name() + " records";
      }
    }
    if (refusal != null && expectedThere) {
      refusals.add(
          sources.backends.describe(path)
              + ": belongs to another build and was not used: "
              + refusal);
    }
    return null;
  }
}
