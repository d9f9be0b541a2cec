package dev.stackdecoder.macho.internal;

/** A section. Its offset is -1 where the file has no bytes for it, as a dSYM has none for code. */
record Section(
    String name,
    long address,
    long size,
    long offset,
    int flags,
    long firstIndirectSymbol,
    long stubSize) {
  private static final int S_SYMBOL_STUBS = 8;
  private static final int S_ATTR_PURE_INSTRUCTIONS = 0x80000000;
  private static final int S_ATTR_SOME_INSTRUCTIONS = 0x400;
  private static final int S_ATTR_EXT_RELOC = 0x200;
  private static final int S_ATTR_LOC_RELOC = 0x100;

  boolean isCode() {
    return (flags & (S_ATTR_PURE_INSTRUCTIONS | S_ATTR_SOME_INSTRUCTIONS)) != 0
        || isStubs()
        || name.equals("__text");
  }

  boolean isStubs() {
    return (flags & 0xff) == S_SYMBOL_STUBS;
  }

  /** Whether the loader patches it, as it may the code of 32-bit x86. */
  boolean isRelocated() {
    return (flags & (S_ATTR_EXT_RELOC | S_ATTR_LOC_RELOC)) != 0;
  }

  long end() {
    return address + size;
  }

  boolean contains(long virtualAddress) {
    return Long.compareUnsigned(virtualAddress - address, size) < 0;
  }
}
