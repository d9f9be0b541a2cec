package dev.stackdecoder.windows.internal.dbghelp;

/** Sizes and offsets in the structures of {@code dbghelp.h}. A test has a C compiler check them. */
final class Layout {
  // IMAGEHLP_SYMBOL64
  static final int SYMBOL_SIZEOF = 32;
  static final int SYMBOL_MAX_NAME_LENGTH = 24;
  static final int SYMBOL_NAME = 28;

  // SYMBOL_INFOW
  static final int INFO_SIZEOF = 88;
  static final int INFO_SIZE = 28;
  static final int INFO_ADDRESS = 56;
  static final int INFO_TAG = 72;
  static final int INFO_MAX_NAME_LEN = 80;
  static final int INFO_NAME = 84;

  // IMAGEHLP_MODULEW64, without the fields that only newer versions of dbghelp accept
  static final int MODULE_SIZEOF = 3256;
  static final int MODULE_SYM_TYPE = 32;
  static final int MODULE_PDB_UNMATCHED = 3224;

  /** {@code IMAGEHLP_LINEW64}, the only one of them with pointers. */
  record Line(int sizeOf, int lineNumber, int fileName, int address) {
    static Line of(int pointerSize) {
      return new Line(4 * pointerSize + 8, 2 * pointerSize, 3 * pointerSize, 4 * pointerSize);
    }
  }

  private Layout() {}
}
