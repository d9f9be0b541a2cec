package dev.stackdecoder.elf.internal;

import dev.stackdecoder.Identity;
import dev.stackdecoder.internal.Cursor;
import dev.stackdecoder.spi.FileReference;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file's build id, and its links to other files. */
final class Links {
  private static final int NT_GNU_BUILD_ID = 3;
  private static final int MAX_ID = 64;

  private Links() {}

  static @Nullable Identity buildId(ElfFile file) {
    for (Section section : file.sections) {
      if (section.type() != Section.NOTE) {
        continue;
      }
      Cursor notes = new Cursor(file.content(section), file.order);
      while (notes.remaining() >= 12) {
        long nameSize = notes.u32();
        long size = notes.u32();
        int type = notes.s32();
        if (nameSize + size > notes.remaining()) {
          break;
        }
        if (type == NT_GNU_BUILD_ID && nameSize == 4 && notes.copy().string(4).equals("GNU")) {
          return identity(notes.skip(4), size);
        }
        notes.skip(nameSize).align(4).skip(Math.min(size, notes.remaining())).align(4);
      }
    }
    return null;
  }

  /** The debug file, by build id and by {@code .gnu_debuglink}. */
  static @Nullable FileReference debugFile(ElfFile file, @Nullable Identity identity) {
    List<String> paths = pathsOf(identity);
    Section link = file.section(".gnu_debuglink");
    if (link == null) {
      paths.add("{}.debug");
      return identity == null ? null : FileReference.to(paths, identity);
    }
    Cursor cursor = file.cursor(link);
    String name = cursor.string();
    paths.add(name);
    paths.add(".debug/" + name);
    return FileReference.to(paths, identity).withCrc(cursor.align(4).s32());
  }

  /** The file that dwz moved shared entries to, in GNU's form or in DWARF 5's. */
  static @Nullable FileReference supplementary(ElfFile file) {
    Section link = file.section(".gnu_debugaltlink");
    Section standard = file.section(".debug_sup");
    if (link != null) {
      Cursor cursor = file.cursor(link);
      return reference(cursor.string(), identity(cursor, cursor.remaining()));
    }
    return standard == null ? null : debugSup(file, standard);
  }

  /** In a supplementary file itself, the path is empty and the identity is the file's own. */
  static FileReference debugSup(ElfFile file, Section section) {
    Cursor cursor = file.cursor(section).skip(3);
    return reference(cursor.string(), identity(cursor, cursor.uleb()));
  }

  private static FileReference reference(String path, @Nullable Identity identity) {
    List<String> paths = pathsOf(identity);
    paths.add(0, path);
    return FileReference.to(paths, identity);
  }

  private static List<String> pathsOf(@Nullable Identity identity) {
    List<String> paths = new ArrayList<>();
    if (identity != null) {
      paths.add(
          ".build-id/"
              + identity.hex().substring(0, 2)
              + "/"
              + identity.hex().substring(2)
              + ".debug");
    }
    return paths;
  }

  private static @Nullable Identity identity(Cursor cursor, long size) {
    return size <= 0 || size > MAX_ID
        ? null
        : Identity.of("build-id", HexFormat.of().formatHex(cursor.bytes(size)));
  }
}
