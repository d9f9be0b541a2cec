package dev.stackdecoder.elf.internal;

/** The {@code e_machine} values that need handling of their own, and the names of the rest. */
final class Machine {
  static final int X86 = 3;
  static final int MIPS = 8;
  static final int PPC64 = 21;
  static final int S390 = 22;
  static final int ARM = 40;
  static final int X86_64 = 62;
  static final int AARCH64 = 183;
  static final int RISCV = 243;

  private Machine() {}

  static String name(int machine, boolean wide, boolean bigEndian) {
    return switch (machine) {
      case 2, 18 -> "sparc";
      case X86 -> "x86";
      case MIPS -> (wide ? "mips64" : "mips") + (bigEndian ? "" : "el");
      case 20 -> "ppc";
      case PPC64 -> bigEndian ? "ppc64" : "ppc64le";
      case S390 -> wide ? "s390x" : "s390";
      case ARM -> "arm";
      case 43 -> "sparcv9";
      case X86_64 -> "x86_64";
      case AARCH64 -> "aarch64";
      case RISCV -> wide ? "riscv64" : "riscv32";
      case 258 -> "loongarch64";
      default -> "elf-machine-" + machine;
    };
  }
}
