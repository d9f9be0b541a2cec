package dev.stackdecoder.core.internal.fetch;

import dev.stackdecoder.Identity;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Where servers and stores keep a file: debuginfod's routes, and the keys of symsrv and SSQP. */
public final class SymbolKeys {
  private static final int PADDED_BUILD_ID = 40;

  private SymbolKeys() {}

  static List<String> debuginfod(Identity identity, boolean debugFile) {
    return identity.kind().equals("build-id")
        ? List.of("buildid/" + identity.hex() + (debugFile ? "/debuginfo" : "/executable"))
        : List.of();
  }

  /** Keys in a symbol store. {@code name} is that of the binary, or for Windows that of the PDB. */
  public static List<String> store(Identity identity, String name, boolean debugFile) {
    String hex = identity.hex();
    String lower = name.toLowerCase(Locale.ROOT);
    List<String> keys = new ArrayList<>();
    switch (identity.kind()) {
      case "build-id" -> {
        String id = hex + "0".repeat(Math.max(0, PADDED_BUILD_ID - hex.length()));
        keys.add(
            debugFile ? key("_.debug", "elf-buildid-sym-" + id) : key(lower, "elf-buildid-" + id));
      }
      case "uuid" ->
          keys.add(
              debugFile ? key("_.dwarf", "mach-uuid-sym-" + hex) : key(lower, "mach-uuid-" + hex));
      case "pdb" ->
          keys.addAll(
              debugFile
                  ? List.of(key(name, hex.toUpperCase(Locale.ROOT)), key(lower, hex))
                  : List.of());
      default -> {}
    }
    // The name comes from a file or a log, and must stay one part of a path.
    keys.removeIf(
        key ->
            key.split("[/\\\\]", -1).length != 3
                || key.startsWith("../")
                || key.startsWith("./")
                || key.startsWith("/"));
    return keys;
  }

  private static String key(String name, String id) {
    return name + "/" + id + "/" + name;
  }
}
