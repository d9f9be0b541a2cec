package dev.stackdecoder.core.internal;

import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.internal.Bytes;
import dev.stackdecoder.internal.Cpu;
import dev.stackdecoder.internal.Os;
import dev.stackdecoder.spi.Backend;
import dev.stackdecoder.spi.ByteSource;
import dev.stackdecoder.spi.Image;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;

/** Opens files with whichever back end knows their format. */
public final class Backends {
  private final List<Backend> backends = new ArrayList<>();
  private final OpenFiles openFiles = new OpenFiles();

  /** For what was unpacked or downloaded into the cache: where it came from. */
  private final Map<Path, String> origins = new ConcurrentHashMap<>();

  Backends() {
    for (Backend backend : ServiceLoader.load(Backend.class, Backend.class.getClassLoader())) {
      backends.add(backend);
    }
  }

  /** The images of a file or bundle; none if no back end knows it. */
  List<ModuleFile> open(Path path) {
    List<ModuleFile> images = new ArrayList<>();
    for (Path member : members(path)) {
      InputFile file = new InputFile(member, openFiles);
      try {
        images.addAll(open(member, file));
      } finally {
        file.release();
      }
    }
    return images;
  }

  List<ModuleFile> open(Path path, ByteSource bytes) {
    List<ModuleFile> files = new ArrayList<>();
    for (Backend backend : backends) {
      if (files.isEmpty()) {
        for (Image image : backend.open(bytes)) {
          files.add(new ModuleFile(path, describe(path), bytes, image));
        }
      }
    }
    return files;
  }

  /** Whether a file that starts so is of a format that some back end reads. */
  public boolean recognises(byte[] head) {
    try {
      return !open(Path.of(""), Bytes.of("", head)).isEmpty();
    } catch (UnreadableFileException knownButCutShort) {
      return true;
    }
  }

  /** Whether some back end can unwind the stacks of a platform. */
  public boolean unwinds(Os os, Cpu cpu) {
    String system = os.word();
    String architecture = cpu.word();
    return system != null
        && architecture != null
        && backends.stream().anyMatch(backend -> backend.unwinds(system, architecture));
  }

  String versionOf(Path file) {
    return new InputFile(file, openFiles).version();
  }

  void nameOrigin(Path cached, String origin) {
    origins.put(cached, origin);
  }

  /** A path as users know it, such as {@code app.jar!/linux/libdemo.so}. */
  String describe(Path path) {
    for (Path outer = path; outer != null && !origins.isEmpty(); outer = outer.getParent()) {
      String origin = origins.get(outer);
      if (origin != null) {
        return origin + path.toString().substring(outer.toString().length()).replace('\\', '/');
      }
    }
    return path.toString();
  }

  /** For searches, which pass over whatever is damaged. */
  public List<ModuleFile> openIfReadable(Path path) {
    try {
      return open(path);
    } catch (UnreadableFileException e) {
      return List.of();
    }
  }

  private List<Path> members(Path path) {
    if (Files.isDirectory(path)) {
      for (Backend backend : backends) {
        List<Path> members = backend.filesOfBundle(path);
        if (!members.isEmpty()) {
          return members;
        }
      }
    }
    return List.of(path);
  }

  void close() {
    openFiles.releaseAll();
  }
}
