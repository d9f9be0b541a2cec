package dev.stackdecoder.windows.internal.pe;

import dev.stackdecoder.demangle.internal.Schemes;

/** The {@code IMAGE_FILE_MACHINE} numbers, which PE and PDB share. */
public final class Machine {
  static final int I386 = 0x14c;
  static final int ARMNT = 0x1c4;
  static final int AMD64 = 0x8664;
  static final int ARM64 = 0xaa64;
  private static final int ARM64EC = 0xa641;
  private static final int ARM64X = 0xa64e;

  private Machine() {}

  public static String architecture(int machine) {
    return switch (machine) {
      case I386 -> "x86";
      case AMD64, ARM64EC -> "x86_64";
      case ARMNT -> "arm";
      case ARM64, ARM64X -> "aarch64";
      default -> "machine-0x" + Integer.toHexString(machine);
    };
  }

  /** A linker's name without what a calling convention added to it; C++ names stay mangled. */
  public static String plainName(int machine, String name) {
    String plain = Schemes.withoutX86Decoration(name);
    boolean cdecl = machine == I386 && plain.equals(name) && name.startsWith("_");
    return cdecl && name.length() > 1 ? name.substring(1) : plain;
  }
}
