package dev.stackdecoder.service.internal.symbols;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.stackdecoder.Identity;
import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.core.internal.Engine;
import dev.stackdecoder.core.internal.ModuleFile;
import dev.stackdecoder.core.internal.fetch.ArchiveKind;
import dev.stackdecoder.core.internal.fetch.Archives;
import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.service.internal.store.ColumnText;
import dev.stackdecoder.service.internal.store.Ids;
import dev.stackdecoder.service.internal.store.Scratch;
import dev.stackdecoder.service.internal.store.Store;
import dev.stackdecoder.service.internal.store.SymbolFile;
import dev.stackdecoder.spi.Image;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Stores an uploaded file by its content. Of an archive, each native member is stored. */
public final class SymbolIntake {

  private static final int MAX_NAME_LENGTH = 120;

  private final Store store;
  private final Engine engine;
  private final Scratch scratch;

  /** The uploaded file, whether it is new, and the native files in it (or the file itself). */
  public record Stored(SymbolFile file, boolean isNew, List<SymbolFile> members) {}

  public SymbolIntake(Store store, Engine engine, Scratch scratch) {
    this.store = store;
    this.engine = engine;
    this.scratch = scratch;
  }

  /**
   * Stores a file and its native members. It moves the received file away.
   *
   * @throws UnreadableFileException if it is damaged or of no use
   */
  public Stored add(String name, Path received) throws IOException {
    Path folder = Files.createDirectories(scratch.newPath());
    try {
      Path file = Files.move(received, folder.resolve(safe(name)));
      return ArchiveKind.of(name) == null ? addNative(file, name) : addArchive(file, name);
    } catch (UnreadableFileException e) {
      String message = String.valueOf(e.getMessage()).replace(folder + File.separator, "");
      throw new UnreadableFileException(name, message.replace(safe(name) + ": ", ""), e);
    } finally {
      Scratch.delete(folder);
    }
  }

  private Stored addNative(Path file, String name) throws IOException {
    List<ModuleFile> images = engine.images(file);
    SortedSet<String> keys = new TreeSet<>(Set.of(LookupKeys.name(name)));
    Set<Image.Content> contents = EnumSet.noneOf(Image.Content.class);
    StringJoiner architectures = new StringJoiner(", ");
    StringJoiner identities = new StringJoiner(", ");
    for (ModuleFile each : images) {
      Image image = each.image();
      Identity identity = image.identity();
      keys.addAll(LookupKeys.of(image));
      contents.addAll(image.contents());
      architectures.add(image.architecture());
      if (identity != null) {
        identities.add(identity.hex());
      }
      each.release();
    }
    if (contents.isEmpty() && identities.length() == 0) {
      throw new UnreadableFileException(
          file.toString(), "has no code addresses; upload a linked binary or its debug file");
    }
    Digests digests = Digests.of(file);
    keys.add(LookupKeys.crc(digests.crc()));
    SymbolFile row =
        new SymbolFile(
            digests.sha256(),
            blobKey(digests, name),
            ColumnText.of(name),
            Files.size(file),
            images.get(0).image().format(),
            ColumnText.of(architectures.toString()),
            ColumnText.ofNullable(identities.toString()),
            contents.contains(Image.Content.CODE),
            contents.contains(Image.Content.SYMBOLS),
            contents.contains(Image.Content.DEBUG_INFO),
            System.currentTimeMillis());
    boolean isNew = store.symbols().add(row, keys, file);
    if (keys.contains(LookupKeys.SUPPLEMENT)) {
      store.symbols().markAsNew(LookupKeys.needs(name));
    }
    return new Stored(row, isNew, List.of(row));
  }

  private Stored addArchive(Path archive, String name) throws IOException {
    Path folder = Files.createDirectories(archive.resolveSibling("#members"));
    new Archives(archive, engine.backends()::recognises).fill(folder);
    List<SymbolFile> members = new ArrayList<>();
    try (Stream<Path> tree = Files.walk(folder)) {
      for (Path member : tree.filter(Files::isRegularFile).sorted().toList()) {
        try {
          members.add(addNative(member, FrameText.fileName(member.toString())).file());
        } catch (UnreadableFileException e) {
          // Archives also hold object files and damaged test data; the other members still serve.
        }
      }
    }
    SortedSet<String> keys =
        ArchiveKind.of(name) == ArchiveKind.ZIP ? packages(archive) : new TreeSet<>();
    if (members.isEmpty() && keys.isEmpty()) {
      throw new UnreadableFileException(archive.toString(), "holds no binary, debug file or class");
    }
    Digests digests = Digests.of(archive);
    SymbolFile row =
        new SymbolFile(
            digests.sha256(),
            keys.isEmpty() ? null : blobKey(digests, name),
            ColumnText.of(name),
            Files.size(archive),
            SymbolFile.ARCHIVE,
            null,
            null,
            false,
            false,
            false,
            System.currentTimeMillis());
    keys.add(LookupKeys.name(name));
    // The archive is stored last, so that a client sends it again if storing a member failed.
    return new Stored(row, store.symbols().add(row, keys, archive), members);
  }

  private static SortedSet<String> packages(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile(), ISO_8859_1)) {
      return zip.stream()
          .map(ZipEntry::getName)
          .filter(entry -> entry.endsWith(".class"))
          .map(
              entry ->
                  entry.replaceAll(
                      "^((BOOT-INF/|WEB-INF/)?classes|META-INF/versions/\\d+)/|\\.class$", ""))
          .map(entry -> LookupKeys.packageOf(entry.replace('/', '.')))
          .collect(Collectors.toCollection(TreeSet::new));
    }
  }

  /**
   * Unique, so that the removal of a deleted file's blob cannot hit the same file uploaded again.
   */
  private static String blobKey(Digests digests, String name) {
    return "symbols/"
        + digests.sha256().substring(0, 2)
        + "/"
        + digests.sha256()
        + "-"
        + Ids.random().substring(0, 8)
        + "/"
        + safe(name);
  }

  /** A file name that is valid on every system, and keeps its extension. */
  private static String safe(String name) {
    String plain = name.substring(Math.max(0, name.length() - MAX_NAME_LENGTH));
    return plain.replaceAll("[^\\w.+-]|\\.$", "_");
  }

  private record Digests(String sha256, int crc) {
    static Digests of(Path file) throws IOException {
      MessageDigest sha256 = Ids.sha256();
      CRC32 crc = new CRC32();
      try (InputStream in =
          new CheckedInputStream(new DigestInputStream(Files.newInputStream(file), sha256), crc)) {
        in.transferTo(OutputStream.nullOutputStream());
      }
      return new Digests(HexFormat.of().formatHex(sha256.digest()), (int) crc.getValue());
    }
  }
}
