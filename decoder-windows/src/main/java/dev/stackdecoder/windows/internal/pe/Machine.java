package dev.stackdecoder.windows.internal.pe;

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
    String plain = withoutArgumentSize(name);
    boolean cdecl = machine == I386 && plain.equals(name) && name.startsWith("_");
    return cdecl && name.length() > 1 ? name.substring(1) : plain;
  }

  /** Undoes {@code _stdcall@8}, MinGW's {@code stdcall@8}, {@code @fastcall@8}, {@code v@@8}. */
  static String withoutArgumentSize(String name) {
    int at = name.length() - 1;
    while (at > 0 && name.charAt(at) >= '0' && name.charAt(at) <= '9') {
      at--;
    }
    if (at < 2 || at == name.length() - 1 || name.charAt(at) != '@' || name.startsWith("?")) {
      return name;
    }
    if (name.charAt(at - 1) == '@') {
      return name.substring(0, at - 1);
    }
    boolean prefixed = name.startsWith("@") || (name.startsWith("_") && !name.startsWith("_Z"));
    return name.substring(prefixed ? 1 : 0, at);
  }
}
